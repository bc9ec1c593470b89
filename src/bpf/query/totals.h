/*
 * Reads the totals that query.bpf.h keeps. They only ever rise, and each reading hands over the rise, so no
 * count is lost to a race. Once the maps are half full a new epoch starts, and the old keys are deleted
 * later.
 */
#pragma once

#include "bpf/query/kernel_query.h"

/* Starts out zeroed. */
struct harvest {
	ARRAY(struct count_batch) batches;
	struct arena arena;
};

struct query_totals;

struct query_totals *query_totals_new(const struct kernel_query *query);
void query_totals_free(struct query_totals *totals);
/* Adds what has been counted since the last reading. */
int query_totals_read(struct query_totals *totals, u64 now_ns, struct harvest *harvest, struct error *err);
void harvest_free(struct harvest *harvest);
