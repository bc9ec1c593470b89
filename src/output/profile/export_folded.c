/* One line for each stack, as flame graph tools read: "thread;outer;inner COUNT". */
#include <stdlib.h>

#include "base/clock.h"
#include "output/profile/profile_export.h"
#include "output/values.h"

static void add_name(struct buffer *out, const struct profile_function *function)
{
	size_t start = out->size;

	name_format(out, function->label);
	for (size_t at = start; at < out->size; at++)
		if (out->data[at] == ';')
			out->data[at] = ':';
	buffer_add_text(out, function->kind == FUNCTION_KERNEL ? "_[k]" : "");
}

/* Samples are counted, and other times are in microseconds. */
static u64 folded_weight(const struct profile *profile, const struct profile_node *node)
{
	if (profile->request.kind == PROFILE_CPU)
		return node->self_count;
	return profile->request.weight == WEIGHT_TIME ? node->self_weight / NS_PER_US : node->self_weight;
}

static int write_folded(struct stream *stream, const struct profile *profile, struct error *err)
{
	const struct profile_node *nodes = profile->nodes.items;
	ARRAY(u32) path = { 0 };
	int failed = 0;

	for (u32 leaf = 1; leaf < profile->nodes.count && !failed; leaf++) {
		u64 weight = folded_weight(profile, &nodes[leaf]);

		if (!weight)
			continue;
		for (u32 node = leaf; node; node = nodes[node].parent)
			array_push(&path, nodes[node].function);
		while (path.count) {
			add_name(&stream->buf, &profile->functions.items[path.items[--path.count]]);
			buffer_add_char(&stream->buf, path.count ? ';' : ' ');
		}
		buffer_add_unsigned(&stream->buf, weight);
		buffer_add_char(&stream->buf, '\n');
		failed = stream_spill(stream, err);
	}
	free(path.items);
	return failed;
}

static struct sink *folded_open(const struct export_request *request, struct error *err)
{
	return profile_export_open(request, TREE_OF_FUNCTIONS, write_folded);
}

const struct exporter folded_exporter = { .name = "folded",
					  .open = folded_open,
					  .check = profile_export_check };
