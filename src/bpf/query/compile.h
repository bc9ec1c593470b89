/* Compiles a filter and a count into the plan for one type of event. */
#pragma once

#include "base/intern.h"
#include "bpf/query/place.h"
#include "model/query/count_request.h"
#include "model/query/matcher.h"

/* What a live trace asks. Either member may be NULL. */
struct question {
	struct matcher *where;
	const struct count_request *count;
};

/* How one name of --by lies in a key. */
struct key_part {
	struct event_term term;
	struct query_place place;
	u8 first_word, word_count;
	bool is_hashed;
};

struct compiled_query {
	struct query_plan plan;
	struct key_part parts[COUNT_KEYS_MAX];
	u32 bits; /* of all the operands that it reads */
	bool reads_dur;
	bool reads_text, reads_pointed_text; /* any; one that is behind an address or a descriptor */
	bool reads_path;
	const char *beyond; /* a name that is out of the kernel side's reach, or NULL */
};

/* Adds to `patterns` those that it needs. With no `source`, nothing is in reach. */
void query_compile(struct compiled_query *query, const struct question *question,
		   const struct event_type *type, const struct query_source *source, void *context,
		   struct intern *patterns);
