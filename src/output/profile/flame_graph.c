/*
 * Each call is a nested <svg>, placed in percent: it clips its own label, and the graph fits any window
 * without the script. A target's text is only ever the text of an element.
 */
#include "output/profile/flame_graph.h"

#include <stdlib.h>

#include "base/sort.h"
#include "output/markup.h"
#include "output/phrases.h"
#include "output/profile/profile_text.h"

#define ROW_HEIGHT 17
#define HEAD_HEIGHT 72
#define LABEL_SZ_MAX 400
/* Narrower calls are left out: those under one part in so many, or more until few enough remain. */
#define PARTS_MAX 20000
#define BOXES_MAX 40000

static const char style[] =
	".flame{font:12px sans-serif;background:#fff}.flame text{fill:#111}.flame svg{cursor:pointer}"
	".flame rect{stroke:#fff;stroke-width:1}.flame svg:hover rect{stroke:#111}"
	".flame .h{font-size:15px;font-weight:bold}.flame input{width:95%;font:inherit}"
	".flame .u0{fill:#f6b26b}.flame .u1{fill:#f9cb7c}.flame .u2{fill:#f4a07a}.flame .u3{fill:#f7d98b}"
	".flame .k0{fill:#9fc5e8}.flame .k1{fill:#b4d4ee}.flame .k2{fill:#a8d5dc}.flame .k3{fill:#b9c7ef}"
	".flame .t{fill:#d9d9d9}.flame .c{fill:#ea8c8c}.flame .found rect{fill:#d98cf0}.flame "
	".above{opacity:.55}";

/* Boxes are in the order of a walk, so those that one calls come right behind it. */
static const char script[] =
	"(root=>{"
	"const boxes=[...root.querySelectorAll('svg')].map(e=>({e,x:parseFloat(e.getAttribute('x')),"
	"w:parseFloat(e.getAttribute('width')),y:+e.getAttribute('y'),name:e.querySelector('text')."
	"textContent}));"
	"const input=root.querySelector('input'),status=root.querySelector('.status');let "
	"found=status.textContent;"
	"const hint=found;"
	"function zoom(at){const to=boxes[at],shown=new Set();"
	"for(let i=at+1;i<boxes.length&&boxes[i].y>to.y;i++)shown.add(i);shown.add(at);"
	"const above=new Set();for(let i=at,y=to.y;i--;)if(boxes[i].y<y){above.add(i);y=boxes[i].y}"
	"boxes.forEach((b,i)=>{const up=above.has(i);b.e.classList.toggle('above',up);"
	"b.e.style.display=up||shown.has(i)?'':'none';"
	"b.e.setAttribute('x',(up?0:(b.x-to.x)/to.w*100)+'%');b.e.setAttribute('width',(up?100:b.w/"
	"to.w*100)+'%')})}"
	"function search(){const wanted=input.value.toLowerCase();let share=0,inside=Infinity;"
	"for(const b of boxes){const hit=wanted!=''&&b.name.toLowerCase().includes(wanted);"
	"b.e.classList.toggle('found',hit);if(b.y<=inside){inside=hit?b.y:Infinity;share+=hit?b.w:0}}"
	"status.textContent=found=wanted?'Matched: '+share.toFixed(1)+'%':hint}"
	"boxes.forEach((b,i)=>{b.e.onclick=()=>zoom(i);"
	"b.e.onmouseenter=()=>status.textContent=b.e.querySelector('title').textContent;"
	"b.e.onmouseleave=()=>status.textContent=found});"
	"input.oninput=search;"
	"document.addEventListener('keydown',e=>{if(e.key=='Escape'){input.value='';search();if(boxes.length)"
	"zoom(0)}})"
	"})";

struct box {
	u32 node, parent, depth;
	const char *label;
	u64 total_ns;
	u32 first_child, child_count; /* among the sorted boxes */
	u64 start_ns;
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
	for (u64 min = totals[0] / PARTS_MAX + 1;; min += min / 2 + 1) {
		size_t shown = 0;

		for (size_t i = 0; i < count; i++)
			shown += totals[i] >= min;
		if (shown <= BOXES_MAX || min > totals[0] / 2)
			return min;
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
		totals[i] += nodes[i].self_ns;
		totals[nodes[i].parent] += totals[i];
	}
	u64 min = find_least(totals, count);

	array_push(&graph->boxes, (struct box){ .label = "all", .total_ns = totals[0] });
	for (u32 i = 1; i < count; i++)
		if (totals[i] >= min)
			array_push(&graph->boxes,
				   (struct box){
					   .node = i,
					   .parent = nodes[i].parent,
					   .depth = 0,
					   .label = profile->functions.items[nodes[i].function].label,
					   .total_ns = totals[i],
				   });
	struct box *boxes = graph->boxes.items;

	qsort(boxes + 1, graph->boxes.count - 1, sizeof(*boxes), compare_boxes);
	/* A node's number is above its parent's, so its box comes later too. */
	for (u32 i = 1; i < graph->boxes.count; i++) {
		struct box *parent = &boxes[box_of[boxes[i].parent]];

		box_of[boxes[i].node] = i;
		boxes[i].depth = parent->depth + 1;
		boxes[i].start_ns = parent->child_count ? boxes[i - 1].start_ns + boxes[i - 1].total_ns
							: parent->start_ns;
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
	enum function_kind kind = function ? function->kind : FUNCTION_THREAD;
	double percent = 100.0 / (double)profile->total_ns;
	char class[] = { "uktc"[kind],
			 kind <= FUNCTION_KERNEL ? (char)('0' + hash_text(0, box->label) % 4) : '\0', '\0' };

	buffer_printf(graph->out, "<svg x=\"%.5f%%\" y=\"%u\" width=\"%.5f%%\" height=\"%d\"><title>",
		      (double)box->start_ns * percent, HEAD_HEIGHT + box->depth * ROW_HEIGHT,
		      (double)box->total_ns * percent, ROW_HEIGHT);
	phrase_name(&graph->text, box->label, LABEL_SZ_MAX);
	buffer_add_text(&graph->text, " (");
	phrase_share(&graph->text, box->total_ns, profile->total_ns);
	if (profile->sample_hz || !profile->sample_count) {
		buffer_add_text(&graph->text, ", ");
		phrase_time(&graph->text, box->total_ns);
	}
	buffer_add_text(&graph->text, ") ");
	if (function && function->file)
		phrase_name(&graph->text, function->file, LABEL_SZ_MAX);
	flush_text(graph);
	buffer_printf(graph->out,
		      "</title><rect class=\"%s\" width=\"100%%\" height=\"16\"/><text x=\"3\" y=\"12\">",
		      class);
	phrase_name(&graph->text, box->label, LABEL_SZ_MAX);
	flush_text(graph);
	buffer_add_text(graph->out, "</text></svg>\n");
	for (u32 i = 0; i < box->child_count; i++)
		add_box(graph, &graph->boxes.items[box->first_child + i]);
}

void flame_graph_add(struct buffer *out, const struct profile *profile, const char *id, const char *title)
{
	struct graph graph = { .profile = profile, .out = out };
	u32 rows = 0;

	if (profile->total_ns)
		choose_boxes(&graph);
	for (size_t i = 0; i < graph.boxes.count; i++)
		rows = MAX(rows, graph.boxes.items[i].depth + 1);
	buffer_printf(out,
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" id=\"%s\" class=\"flame\" width=\"100%%\" "
		      "height=\"%u\">\n"
		      "<style>%s</style>\n<text class=\"h\" x=\"4\" y=\"20\">",
		      id, HEAD_HEIGHT + rows * ROW_HEIGHT, style);
	phrase_name(&graph.text, title, SCREEN_COLUMNS);
	flush_text(&graph);
	buffer_add_text(out, "</text>\n<text x=\"4\" y=\"40\">");
	profile_describe(&graph.text, profile);
	flush_text(&graph);
	buffer_add_text(
		out,
		"</text>\n<text class=\"status\" x=\"4\" y=\"62\">"
		"Click a call to zoom in; click a caller, or press Escape, to zoom out.</text>\n"
		"<foreignObject x=\"80%\" y=\"24\" width=\"20%\" height=\"26\">"
		"<input xmlns=\"http://www.w3.org/1999/xhtml\" placeholder=\"Search\" aria-label=\"Search\"/>"
		"</foreignObject>\n");
	if (graph.boxes.count)
		add_box(&graph, graph.boxes.items);
	buffer_printf(out, "<script><![CDATA[%s(document.getElementById('%s'))]]></script>\n</svg>\n", script,
		      id);
	buffer_free(&graph.text);
	free(graph.boxes.items);
}
