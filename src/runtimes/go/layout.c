#include "runtimes/go/layout.h"

/* clang-format off */
const struct versioned_layout go_layouts[] = {
	{ .major = 1, .minor = 19, LAYOUT(go_layout, .g_m = 48, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1) },
	{ .major = 1, .minor = 20, LAYOUT(go_layout, .g_m = 48, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1) },
	{ .major = 1, .minor = 21, LAYOUT(go_layout, .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1) },
	{ .major = 1, .minor = 22, LAYOUT(go_layout, .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1) },
	{ .major = 1, .minor = 23, LAYOUT(go_layout, .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1) },
	{ .major = 1, .minor = 24, LAYOUT(go_layout, .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .labels_are_map = 0) },
	{ .major = 1, .minor = 25, LAYOUT(go_layout, .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 184, .labels_are_map = 0) },
	{ .major = 1, .minor = 26, LAYOUT(go_layout, .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 184, .labels_are_map = 0) },
	{ 0 },
};
