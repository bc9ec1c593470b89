/* Written by scripts/add-layout. */
#include "runtimes/go/layout.h"

/* clang-format off */
const struct versioned_layout go_layouts[] = {
	{ .major = 1, .minor = 18, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .m_locked = 620,
		.m_vdso_sp = 800, .m_vdso_pc = 808, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 19, .machine = EM_AARCH64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_link = 96, .g_labels = 360, .m_g0 = 0, .m_curg = 192,
		.m_locked = 620, .m_vdso_sp = 800, .m_vdso_pc = 808, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 19, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .m_locked = 620,
		.m_vdso_sp = 800, .m_vdso_pc = 808, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 20, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .m_locked = 620,
		.m_vdso_sp = 800, .m_vdso_pc = 808, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 21, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .m_locked = 620,
		.m_vdso_sp = 808, .m_vdso_pc = 816, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 22, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .m_locked = 612,
		.m_vdso_sp = 1120, .m_vdso_pc = 1128, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 23, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .m_locked = 636,
		.m_vdso_sp = 880, .m_vdso_pc = 888, .labels_are_map = 1
	) },
	{ .major = 1, .minor = 24, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .m_locked = 636,
		.m_vdso_sp = 904, .m_vdso_pc = 912, .labels_are_map = 0
	) },
	{ .major = 1, .minor = 25, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 344, .m_g0 = 0, .m_curg = 184, .m_locked = 628,
		.m_vdso_sp = 896, .m_vdso_pc = 904, .labels_are_map = 0
	) },
	{ .major = 1, .minor = 26, .machine = EM_AARCH64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_link = 88, .g_labels = 352, .m_g0 = 0, .m_curg = 184,
		.m_locked = 652, .m_vdso_sp = 896, .m_vdso_pc = 904, .labels_are_map = 0
	) },
	{ .major = 1, .minor = 26, .machine = EM_X86_64, LAYOUT(go_layout,
		.g_m = 48, .g_sched = 56, .g_labels = 352, .m_g0 = 0, .m_curg = 184, .m_locked = 652,
		.m_vdso_sp = 896, .m_vdso_pc = 904, .labels_are_map = 0
	) },
	{ 0 },
};
