#include "output/page/page_tree.h"

#include "output/json_writer.h"
#include "output/page/page.h"

const char *page_tint(const struct profile_function *function)
{
	static const char *const kinds[] = {
		[FUNCTION_USER] = "native",
		[FUNCTION_KERNEL] = "kernel",
		[FUNCTION_GROUP] = "group",
		[FUNCTION_CUT] = "cut",
	};
	const char *runtime = function->runtime;

	if (!runtime || function->kind != FUNCTION_USER)
		return kinds[function->kind];
	/* It becomes part of a class's name, and a recording may hold any text. */
	size_t plain_sz = strspn(runtime, "abcdefghijklmnopqrstuvwxyz0123456789");

	return plain_sz && !runtime[plain_sz] ? runtime : "other";
}

static const char *unit_of(const struct profile *profile)
{
	if (profile->weighs_bytes)
		return "bytes";
	if (profile->request.weight != WEIGHT_TIME)
		return "count";
	return profile_knows_unit(profile) ? "ns" : "share";
}

static void add_functions(struct buffer *out, const struct profile *profile)
{
	json_open(out, "functions", '[');
	for (size_t i = 0; i < profile->functions.count; i++) {
		const struct profile_function *function = &profile->functions.items[i];

		json_open(out, NULL, '[');
		page_name(out, NULL, function->label);
		page_name(out, NULL, function->file);
		page_string(out, NULL, page_tint(function));
		buffer_add_char(out, ']');
	}
	buffer_add_char(out, ']');
}

static void add_frames(struct buffer *out, const struct profile *profile)
{
	struct intern sources = { 0 };
	bool by_frame = profile->detail == TREE_OF_FRAMES;

	json_open(out, "frames", '[');
	for (u32 i = 0; i < (by_frame ? profile->frames.count : profile->functions.count); i++) {
		const struct profile_frame *frame =
			by_frame ? &profile->frames.items[i] : &(struct profile_frame){ .function = i };
		const char *source = frame->frame.source ? frame->frame.source : "";

		json_open(out, NULL, '[');
		json_number(out, NULL, frame->function);
		json_number(out, NULL, intern_add(&sources, source, strlen(source), NULL));
		json_number(out, NULL, frame->frame.line);
		buffer_add_char(out, ']');
	}
	buffer_add_char(out, ']');
	json_open(out, "sources", '[');
	for (size_t i = 0; i < sources.entries.count; i++)
		page_name(out, NULL, sources.entries.items[i].bytes);
	buffer_add_char(out, ']');
	intern_free(&sources);
}

void page_add_tree(struct buffer *out, const struct profile *profile)
{
	const struct profile_node *nodes = profile->nodes.items;

	json_open(out, NULL, '{');
	page_string(out, "unit", unit_of(profile));
	add_functions(out, profile);
	add_frames(out, profile);
	json_open(out, "nodeBacks", '[');
	for (u32 i = 0; i < profile->nodes.count; i++)
		json_number(out, NULL, i - nodes[i].parent);
	buffer_add_char(out, ']');
	json_open(out, "nodeFrames", '[');
	for (u32 i = 0; i < profile->nodes.count; i++)
		json_number(out, NULL, nodes[i].frame);
	buffer_add_char(out, ']');
	json_open(out, "nodeWeights", '[');
	for (u32 i = 0; profile->total_weight && i < profile->nodes.count; i++)
		json_number(out, NULL, (s64)MIN(nodes[i].self_weight, INT64_MAX));
	buffer_add_text(out, "]}");
}
