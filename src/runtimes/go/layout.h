/* Where each version of Go keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct go_layout {
	__s32 g_m, g_labels, m_g0, m_curg;
	__s32 labels_are_map; /* before 1.24 */
};

extern const struct versioned_layout go_layouts[];
