/*
 * The file holds a still picture, for where no script runs, and the tree from which the script draws the
 * page's flame graph in its place. In the picture each call is a nested <svg>, placed in percent: it clips
 * its own label, and fits any window. A target's text is only ever the text of an element.
 */
#include "output/profile/flame_graph.h"

#include <stdlib.h>

#include "base/sort.h"
#include "output/markup.h"
#include "output/page/page.h"
#include "output/page/page_tree.h"
#include "output/phrases.h"
#include "output/profile/profile_text.h"

#include "flame.svg.h"

#define ROW_HEIGHT 17
#define HEAD_HEIGHT 50
#define LABEL_SZ_MAX 400
/* Narrower calls are left out: those under one part in so many, or more until few enough remain. */
#define PARTS_MAX 20000
#define BOXES_MAX 40000

struct box {
	u32 node, parent, depth;
	const char *label;
	u64 weight;
	u32 first_child, child_count; /* among the sorted boxes */
	u64 start;
};

struct graph {
	const struct profile *profile;
	struct buffer *out;
	struct buffer text;
	ARRAY(struct box) boxes; /* the root, and then by parent and label */
};

/* Empties `text`, which is already safe for a terminal. */
static void flush_text(struct graph *graph)
{
	markup_add_text(graph->out, buffer_text(&graph->text));
	graph->text.size = 0;
}

static int compare_boxes(const void *first, const void *second)
{
	const struct box *a = first, *b = second;

	return ascending(a->parent, b->parent) ?: strcmp(a->label, b->label) ?: ascending(a->node, b->node);
}

static u64 find_least(const u64 *totals, size_t count)
{
	for (u64 least = totals[0] / PARTS_MAX + 1;; least += least / 2 + 1) {
		size_t shown = 0;

		for (size_t i = 0; i < count; i++)
			shown += totals[i] >= least;
		if (shown <= BOXES_MAX || least > totals[0] / 2)
			return least;
	}
}

static void choose_boxes(struct graph *graph)
{
	const struct profile *profile = graph->profile;
	const struct profile_node *nodes = profile->nodes.items;
	size_t count = profile->nodes.count;
	u64 *totals = memory_new(count, sizeof(*totals));
	u32 *box_of = memory_new(count, sizeof(*box_of));

	for (size_t i = count; --i;) {
		totals[i] += nodes[i].self_weight;
		totals[nodes[i].parent] += totals[i];
	}
	u64 least = find_least(totals, count);

	array_push(&graph->boxes, (struct box){ .label = "all", .weight = totals[0] });
	for (u32 i = 1; i < count; i++)
		if (totals[i] >= least)
			array_push(&graph->boxes,
				   (struct box){
					   .node = i,
					   .parent = nodes[i].parent,
					   .label = profile->functions.items[nodes[i].function].label,
					   .weight = totals[i],
				   });
	struct box *boxes = graph->boxes.items;

	qsort(boxes + 1, graph->boxes.count - 1, sizeof(*boxes), compare_boxes);
	/* A node's number is above its parent's, so its box comes later too. */
	for (u32 i = 1; i < graph->boxes.count; i++) {
		struct box *parent = &boxes[box_of[boxes[i].parent]];

		box_of[boxes[i].node] = i;
		boxes[i].depth = parent->depth + 1;
		boxes[i].start =
			parent->child_count ? boxes[i - 1].start + boxes[i - 1].weight : parent->start;
		if (!parent->child_count++)
			parent->first_child = i;
	}
	free(totals);
	free(box_of);
}

static void add_box(struct graph *graph, const struct box *box)
{
	const struct profile *profile = graph->profile;
	const struct profile_function *function =
		box->node ? &profile->functions.items[profile->nodes.items[box->node].function] : NULL;
	double percent = 100.0 / (double)profile->total_weight;

	buffer_printf(graph->out, "<svg x=\"%.5f%%\" y=\"%u\" width=\"%.5f%%\" height=\"%d\"><title>",
		      (double)box->start * percent, HEAD_HEIGHT + box->depth * ROW_HEIGHT,
		      (double)box->weight * percent, ROW_HEIGHT);
	phrase_name(&graph->text, box->label, LABEL_SZ_MAX);
	buffer_add_text(&graph->text, " (");
	phrase_share(&graph->text, box->weight, profile->total_weight);
	if (profile_knows_unit(profile)) {
		buffer_add_text(&graph->text, ", ");
		phrase_weight(&graph->text, profile, box->weight);
	}
	buffer_add_text(&graph->text, ") ");
	if (function && function->file)
		phrase_name(&graph->text, function->file, LABEL_SZ_MAX);
	flush_text(graph);
	buffer_printf(
		graph->out,
		"</title><rect class=\"tint-%s\" width=\"100%%\" height=\"16\"/><text x=\"3\" y=\"12\">",
		function ? page_tint(function) : "group");
	phrase_name(&graph->text, box->label, LABEL_SZ_MAX);
	flush_text(graph);
	buffer_add_text(graph->out, "</text></svg>\n");
	for (u32 i = 0; i < box->child_count; i++)
		add_box(graph, &graph->boxes.items[box->first_child + i]);
}

/* Returns its height. */
static u32 add_picture(struct buffer *out, const struct profile *profile)
{
	struct graph graph = { .profile = profile, .out = out };
	u32 rows = 0;

	if (profile->total_weight)
		choose_boxes(&graph);
	for (size_t i = 0; i < graph.boxes.count; i++)
		rows = MAX(rows, graph.boxes.items[i].depth + 1);
	buffer_add_text(out, "<text id=\"title\" x=\"4\" y=\"20\">");
	profile_title(&graph.text, profile);
	flush_text(&graph);
	buffer_add_text(out, "</text>\n<text id=\"summary\" x=\"4\" y=\"40\">");
	profile_describe(&graph.text, profile);
	flush_text(&graph);
	buffer_add_text(out, "</text>\n");
	if (graph.boxes.count)
		add_box(&graph, graph.boxes.items);
	buffer_free(&graph.text);
	free(graph.boxes.items);
	return HEAD_HEIGHT + rows * ROW_HEIGHT;
}

void flame_graph_add(struct buffer *out, const struct profile *profile)
{
	struct buffer picture = { 0 }, tree = { 0 }, packed = { 0 }, height = { 0 };

	buffer_add_unsigned(&height, add_picture(&picture, profile));
	page_add_tree(&tree, profile);
	page_add_packed(&packed, &tree);
	page_fill(out, flame_svg,
		  (const struct page_slot[]){
			  { "height", &height }, { "picture", &picture }, { "tree", &packed }, { 0 } });
	buffer_free(&picture);
	buffer_free(&tree);
	buffer_free(&packed);
	buffer_free(&height);
}
