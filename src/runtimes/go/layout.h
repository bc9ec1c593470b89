/* Where each version of Go keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct go_layout {
	__s32 g_m, g_sched, g_labels;
	__s32 g_link; /* where there is a link register */
	__s32 m_g0, m_curg, m_locked, m_vdso_sp, m_vdso_pc;
	__s32 labels_are_map; /* before 1.24 */
};

/* A walk's texts start with this. It tells where a stack goes on that has been left for another. */
struct go_stacks {
	__u64 low, high; /* of the stack of the thread's goroutine; 0 if it has none */
	__u64 sp, pc;	 /* where that was left for the thread's own stack */
	__u64 link;	 /* the same, if it was left by morestack */
	__u64 vdso_sp, vdso_pc;
	__u64 system_sp; /* where the thread's own was left for a callback from C */
};

extern const struct versioned_layout go_layouts[];
