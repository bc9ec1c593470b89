#include "analyze/call_counts.h"

#include <stdlib.h>

#include "base/sort.h"

static struct call_count *row_for(struct call_counts *counts, const struct event_type *type)
{
	u64 index = map_get_number(&counts->row_of_type, (uintptr_t)type);

	if (index)
		return &counts->rows.items[index - 1];
	const char *name = event_type_in_group(type, "syscall") ?: type->name;

	while (index < counts->rows.count && (strcmp(counts->rows.items[index].name, name) != 0 ||
					      !counts->rows.items[index].abi != !type->abi))
		index++;
	if (index == counts->rows.count)
		array_push(&counts->rows, (struct call_count){ .name = name,
							       .abi = type->abi,
							       .is_instant = type->shape != SHAPE_SPAN,
							       .least_ns = UINT64_MAX });
	map_put_number(&counts->row_of_type, (uintptr_t)type, index + 1);
	return &counts->rows.items[index];
}

void call_counts_add(struct call_counts *counts, const struct event *call)
{
	struct call_count *row = row_for(counts, call->type);

	row->calls++;
	row->errors += !!call->error;
	if (call->flags & EVENT_BEGAN_EARLIER) {
		row->partial_calls++;
		row->partial_ns += call->dur;
		return;
	}
	row->total_ns += call->dur;
	row->least_ns = MIN(row->least_ns, call->dur);
	row->most_ns = MAX(row->most_ns, call->dur);
	row->squares += (unsigned __int128)call->dur * call->dur;
}

void call_counts_sort(struct call_counts *counts, int (*compare)(const void *, const void *))
{
	array_sort(&counts->rows, compare);
}

int call_count_by_time(const void *first, const void *second)
{
	const struct call_count *a = first, *b = second;

	return descending(a->total_ns, b->total_ns) ?: strcmp(a->name, b->name);
}

void call_counts_free(struct call_counts *counts)
{
	free(counts->rows.items);
	map_free(&counts->row_of_type, NULL);
}
