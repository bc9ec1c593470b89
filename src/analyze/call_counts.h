/* Counts, errors and times of syscalls and probes, by name. An unfinished call counts as none. */
#pragma once

#include "base/map.h"
#include "model/event.h"

struct call_count {
	const char *name; /* of a syscall, without its group; it lasts as long as the event's type */
	const char *abi;
	bool is_instant; /* so it has no times */
	u64 calls, errors;
	/* Those whose start was not seen. They add to no time but `partial_ns`, a lower bound. */
	u64 partial_calls, partial_ns;
	u64 total_ns, least_ns, most_ns;
	unsigned __int128 squares; /* the sum of the squares of the times */
};

/* Starts out zeroed. */
struct call_counts {
	ARRAY(struct call_count) rows;
	struct map row_of_type; /* its index plus 1 */
};

static inline bool event_is_call(const struct event *event)
{
	return !(event->flags & EVENT_UNFINISHED) && event->type->kind == KIND_SYSCALL;
}

void call_counts_add(struct call_counts *counts, const struct event *call);
/* Nothing may be added after this. */
void call_counts_sort(struct call_counts *counts, int (*compare)(const void *, const void *));
/* For call_counts_sort(): the longest total first. */
int call_count_by_time(const void *first, const void *second);
void call_counts_free(struct call_counts *counts);
