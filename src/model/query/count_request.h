/* What a count is asked to add up, and the form in which the kernel hands over its share. */
#pragma once

#include "base/error.h"
#include "model/query/term.h"

#define COUNT_KEYS_MAX 8
#define COUNT_BY_STACK "stack"

struct count_request {
	const char *by[COUNT_KEYS_MAX];
	u32 by_count;
	const char *sum, *hist; /* names, or NULL */
	u64 interval_ns;	/* or 0 */
};

/* The request's names in one type. Those that it lacks, or that cannot serve, are TERM_NONE. */
struct count_terms {
	struct event_term by[COUNT_KEYS_MAX], sum, hist;
};

/* Events of one type that are alike in their keys, and in their bucket. */
struct count_batch {
	const struct event_type *type;
	struct value by[COUNT_KEYS_MAX];
	u64 count;
	__int128 sum;
	bool has_bucket;
	int bucket;
};

/* Takes what was counted in the kernel, in step with the stream. An implementation starts with this. */
struct count_sink {
	void (*add)(struct count_sink *sink, const struct count_batch *batch);
	/* All that ended before this time has been handed over. */
	int (*reach)(struct count_sink *sink, u64 time_ns, struct error *err);
};

void count_terms_bind(struct count_terms *terms, const struct count_request *request,
		      const struct event_type *type);
bool count_request_has_stack(const struct count_request *request);
/* Fails if there are types, and one of the names serves in none of them. */
int count_request_check(const struct count_request *request, const struct event_type *const *types,
			size_t count, struct error *err);
