/* The states of threads for the page: StatesData of page/web/types.d.ts. */
#pragma once

#include "analyze/report/report.h"

/* Adds one JSON object. Past `limit` states, runs of the shortest become one, with their sums. */
void page_add_states(struct buffer *out, const struct report *report, size_t limit);
