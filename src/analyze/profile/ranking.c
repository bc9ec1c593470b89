#include "analyze/profile/ranking.h"

#include <assert.h>

#include "base/sort.h"

struct tally {
	const struct profile *profile;
	ranking rows;
	struct map row_by_key; /* its index plus 1 */
};

static const struct profile_function *function_at(const struct profile *profile, u32 node)
{
	return &profile->functions.items[profile->nodes.items[node].function];
}

static u64 key_of(const struct ranked *row)
{
	u64 key = hash_mix(hash_mix(0, (uintptr_t)row->function), (uintptr_t)row->group);

	return row->line ? hash_mix(hash_text(key, row->line->source), row->line->line) : key;
}

/* Adds the stack that ends at `leaf` to the total of the row that is like `wanted`. */
static struct ranked *count_stack(struct tally *tally, struct ranked wanted, u32 leaf)
{
	u64 key = key_of(&wanted);

	if (!map_get_number(&tally->row_by_key, key)) {
		array_push(&tally->rows, wanted);
		map_put_number(&tally->row_by_key, key, tally->rows.count);
	}
	assert(tally->rows.items);
	struct ranked *row = &tally->rows.items[map_get_number(&tally->row_by_key, key) - 1];

	if (row->counted_in != leaf)
		row->total += tally->profile->nodes.items[leaf].self_weight;
	row->counted_in = leaf;
	return row;
}

/* Where a stack ends, for the program: in an interpreted function if there is one, and past any plumbing. */
static u32 calling_node(const struct profile *profile, u32 leaf)
{
	u32 native = 0;

	for (u32 node = leaf; node; node = profile->nodes.items[node].parent) {
		const struct profile_function *function = function_at(profile, node);

		if (function->kind != FUNCTION_USER || function->is_plumbing)
			continue;
		if (function->runtime)
			return node;
		native = native ? native : node;
	}
	if (native)
		return native;
	/* A kernel thread has no program, but the scheduler's own functions still say nothing. */
	while (function_at(profile, leaf)->kind == FUNCTION_KERNEL &&
	       strstr(function_at(profile, leaf)->label, "schedule") &&
	       function_at(profile, profile->nodes.items[leaf].parent)->kind != FUNCTION_GROUP)
		leaf = profile->nodes.items[leaf].parent;
	return leaf;
}

static void count_leaf(struct tally *tally, const struct ranking_request *request, u32 leaf)
{
	const struct profile *profile = tally->profile;
	const struct profile_node *nodes = profile->nodes.items;
	u32 end = nodes[leaf].ends_in_call ? calling_node(profile, leaf) : leaf, top = leaf;
	bool in_program = false;

	while (request->by_group && nodes[top].parent)
		top = nodes[top].parent;
	for (u32 node = leaf; node; node = nodes[node].parent) {
		struct ranked wanted = { .function = function_at(profile, node),
					 .group = request->by_group ? function_at(profile, top) : NULL };

		if (!nodes[node].parent && !request->by_group)
			break;
		if (request->by_line && profile->frames.items[nodes[node].frame].frame.source)
			wanted.line = &profile->frames.items[nodes[node].frame].frame;
		struct ranked *row = count_stack(tally, wanted, leaf);

		in_program |= node == end;
		row->in_program |= in_program;
		row->self += node == end ? nodes[leaf].self_weight : 0;
	}
}

static int by_name(const struct ranked *a, const struct ranked *b)
{
	return strcmp(a->function->label, b->function->label)
		       ?: ascending(a->line ? a->line->line : 0, b->line ? b->line->line : 0)
		       ?: ascending((uintptr_t)a->function, (uintptr_t)b->function);
}

static int by_total(const void *first, const void *second)
{
	const struct ranked *a = first, *b = second;

	return descending(a->total, b->total) ?: descending(a->self, b->self) ?: by_name(a, b);
}

struct order {
	const struct ranking_request *request;
	struct map group_totals;
};

static int by_rank(const void *first, const void *second, void *context)
{
	const struct ranked *a = first, *b = second;
	const struct order *order = context;

	if (a->group != b->group)
		return descending(map_get_number(&order->group_totals, (uintptr_t)a->group),
				  map_get_number(&order->group_totals, (uintptr_t)b->group))
			       ?: ascending((uintptr_t)a->group, (uintptr_t)b->group);
	return descending(a->function == a->group, b->function == b->group)
		       ?: descending(a->in_program, b->in_program)
		       ?: (order->request->by_total ? 0 : descending(a->self, b->self))
		       ?: by_total(a, b);
}

ranking rank_functions(const struct profile *profile, const struct ranking_request *request)
{
	struct tally tally = { .profile = profile };
	struct order order = { .request = request };

	for (u32 leaf = 1; leaf < profile->nodes.count; leaf++)
		if (profile->nodes.items[leaf].self_weight)
			count_leaf(&tally, request, leaf);
	for (size_t i = 0; i < tally.rows.count; i++)
		if (tally.rows.items[i].function == tally.rows.items[i].group)
			map_put_number(&order.group_totals, (uintptr_t)tally.rows.items[i].group,
				       tally.rows.items[i].total);
	if (tally.rows.count)
		qsort_r(tally.rows.items, tally.rows.count, sizeof(struct ranked), by_rank, &order);
	map_free(&order.group_totals, NULL);
	map_free(&tally.row_by_key, NULL);
	return tally.rows;
}

static ranking rank_neighbours(const struct profile *profile, const struct profile_function *function,
			       bool callers)
{
	const struct profile_node *nodes = profile->nodes.items;
	struct tally tally = { .profile = profile };

	for (u32 leaf = 1; leaf < profile->nodes.count; leaf++) {
		for (u32 node = leaf; nodes[leaf].self_weight && nodes[node].parent;
		     node = nodes[node].parent) {
			const struct profile_function *callee = function_at(profile, node),
						      *caller = function_at(profile, nodes[node].parent);

			if ((callers ? callee : caller) == function)
				count_stack(&tally, (struct ranked){ .function = callers ? caller : callee },
					    leaf);
		}
	}
	array_sort(&tally.rows, by_total);
	map_free(&tally.row_by_key, NULL);
	return tally.rows;
}

ranking rank_callers(const struct profile *profile, const struct profile_function *function)
{
	return rank_neighbours(profile, function, true);
}

ranking rank_callees(const struct profile *profile, const struct profile_function *function)
{
	return rank_neighbours(profile, function, false);
}
