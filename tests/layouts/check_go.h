/* The test defines each of these from a Go program's debug information. */
#include "compare.h"
#include "runtimes/go/layout.c"

int main(void)
{
	const struct go_layout *layout = layout_find(go_layouts, 1, GO_MINOR)->offsets;

	IS(g_m, G_M);
	IS(g_labels, G_LABELS);
	IS(m_g0, M_G0);
	IS(m_curg, M_CURG);
	IS(labels_are_map, LABELS_ARE_MAP);
	return VERDICT;
}
