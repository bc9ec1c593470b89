/* Adds up the stream's events and the kernel's counts by key, into one table for each interval. */
#pragma once

#include "analyze/count/buckets.h"
#include "model/query/count_request.h"
#include "model/sink.h"

#define COUNT_ROWS_DEFAULT 50000

/* One of a row's keys. */
struct count_cell {
	enum value_state state; /* VALUE_ABSENT, VALUE_SET or VALUE_UNREADABLE */
	bool cut;
	bool is_json; /* the bytes are a number or a structure, as JSON; otherwise they are the target's */
	const char *bytes;
	u32 size;
};

struct count_row {
	/* One for each name of --by; NULL in the row for keys past the limit. */
	const struct count_cell *cells;
	const struct stack *stack; /* if one of those is the stack, and the events have one */
	u64 count;
	u64 unmeasured; /* of them, those whose value to sum or plot was cut or unreadable */
	__int128 sum;
	struct buckets buckets;
};

enum count_unit {
	UNIT_NONE,
	UNIT_NS,
	UNIT_BYTES,
};

struct count_table {
	const struct count_request *request;
	const struct trace_info *info;
	u64 from_ns, to_ns;		/* of the interval, if the request has one */
	ARRAY(struct count_row *) rows; /* the largest first, and that for other keys last */
	u64 row_limit;
	u64 lost;
	bool lost_uncounted;
	enum count_unit sum_unit, hist_unit;
};

typedef int count_table_fn(void *context, const struct count_table *table, struct error *err);

struct counts;

/* `request` must outlive it. */
struct counts *counts_new(const struct count_request *request, u64 row_limit, count_table_fn *found,
			  void *context);
/* Freeing it frees the counts. For a recording, its finish fails if a name of the request fits no event. */
struct sink *counts_sink(struct counts *counts);
/* For a live trace. */
struct count_sink *counts_kernel_sink(struct counts *counts);
