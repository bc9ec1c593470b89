#include "sources/probe/probe_query.h"

#include "sources/probe/query_records.h"

/* What is known only when a function returns is out of reach: the user side pairs entries with exits. */
static struct query_place place_of(void *context, const struct event_term *term)
{
	const struct probe *probe = context;

	if (term->root != TERM_ARGS)
		return query_place_in_head(term);
	if (term->steps[0] >= probe->column_count)
		return (struct query_place){ 0 };
	const struct probe_column *column = &probe->columns[term->steps[0]];
	struct query_place place = {
		.kind = OPERAND_NUMBER,
		.flags = term_is_signed(term) ? OPERAND_SIGNED : 0,
		.offset = offsetof(struct hit_subject, values) + column->slot * 2 * sizeof(u64),
		.size = sizeof(u64),
		.limit = (u16)MIN(column->limit, QUERY_TEXT_SZ),
		.bit = 1U << column->slot,
	};

	if (column->absent)
		return (struct query_place){ .kind = OPERAND_ABSENT };
	if (column->form != FORM_NUMBER)
		place.kind = column->form == FORM_SIZED ? OPERAND_SLICE : OPERAND_STRING;
	if (column->at_exit || column->is_optimized_out || (column->form != FORM_NUMBER && !column->limit))
		return (struct query_place){ 0 };
	return place;
}

/* Of the probes that the kernel side must leave alone, by their addresses. */
static void find_excluded(const struct probe_plan *plan, bool exits_are_exact, struct map *excluded)
{
	for (size_t i = 0; i < plan->sites.count; i++) {
		const struct probe *probe = plan->points.items[i].probe;
		u32 role = plan->sites.items[i].role;

		/* After a jump back to its start, a function's entry is hit again for the same call. */
		if (probe->pair || role == SITE_AGAIN || (role == SITE_ENTRY && !exits_are_exact))
			map_put_number(excluded, (uintptr_t)probe, true);
	}
}

void probe_query_plan(struct queries *queries, struct probe_plan *plan, struct query_object object,
		      bool exits_are_exact)
{
	struct kernel_query *query =
		queries_add_object(queries, object, (struct query_source){ .place = place_of });
	struct map excluded = { 0 }, first_sites = { 0 }, told_types = { 0 };
	struct compiled_query compiled;

	find_excluded(plan, exits_are_exact, &excluded);
	for (size_t i = 0; query && i < plan->sites.count; i++) {
		const struct probe *probe = plan->points.items[i].probe;
		struct probe_site *site = &plan->sites.items[i];
		const struct probe_site *first = map_get(&first_sites, (uintptr_t)probe);

		if (first) {
			site->query = first->query;
			site->query_slots = first->query_slots;
		} else if (!map_get(&excluded, (uintptr_t)probe)) {
			site->query = queries_add_kernel_type(queries, query, probe->type, (void *)probe,
							      &compiled);
			site->query_slots = compiled.bits;
			map_put(&first_sites, (uintptr_t)probe, site);
			map_put_number(&told_types, (uintptr_t)probe->type, true);
		}
	}
	/* An end of START..END makes no event of its own. */
	for (size_t i = 0; i < plan->points.count; i++)
		if (plan->points.items[i].probe->pair)
			map_put_number(&told_types, (uintptr_t)plan->points.items[i].probe->type, true);
	for (size_t i = 0; i < plan->types.count; i++)
		if (!map_get(&told_types, (uintptr_t)plan->types.items[i]))
			queries_add_type(queries, plan->types.items[i]);
	map_free(&excluded, NULL);
	map_free(&first_sites, NULL);
	map_free(&told_types, NULL);
}
