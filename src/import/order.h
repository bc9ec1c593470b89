/* The kernel's records of a perf.data, in order of time. Those that have no time come as they are met. */
#pragma once

#include "import/sample.h"

struct perf_item {
	struct record record; /* its body without the origin */
	struct origin origin;
	struct perf_sample sample; /* as far as origin_take() fills it */
};

struct order;

struct order *order_new(const struct perf_file *file);
void order_free(struct order *order);
/* NULL at the end. An item is valid until the next call. Malformed records are passed over. */
const struct perf_item *order_next(struct order *order);
