/* The user side of query.bpf.h in one BPF object: its plans, and the totals that it keeps. */
#pragma once

#include <bpf/libbpf.h>

#include "bpf/query/compile.h"

/* The parts of a skeleton that includes query.bpf.h. */
struct query_object {
	struct bpf_object *object;
	volatile struct query_config *config;
	struct query_control *control;
};

#define QUERY_OBJECT(bpf) \
	((struct query_object){ .object = (bpf)->obj, \
				.config = &(bpf)->rodata->query_config, \
				.control = &(bpf)->bss->query_control })

struct query_type {
	const struct event_type *type;
	const struct key_part *parts;
};

struct kernel_query {
	const struct question *question;
	struct query_object object;
	struct query_source source;
	struct intern plans, patterns;
	struct intern part_lists;	/* few are distinct */
	ARRAY(struct query_type) types; /* by their numbers in handles */
	u32 word_count;			/* of the longest key */
	bool hashes_texts;
};

struct kernel_query *kernel_query_new(const struct question *question, struct query_object object,
				      struct query_source source);
void kernel_query_free(struct kernel_query *query);
/* Compiles the type's plan, and returns its handle. `context` is for the source's `place`. */
u32 kernel_query_add(struct kernel_query *query, const struct event_type *type, void *context,
		     struct compiled_query *compiled);
/* Before loading any object: sizes the maps, or leaves them out if `query` is NULL. */
void kernel_query_size(const struct kernel_query *query, struct bpf_object *object);
/* After loading. */
int kernel_query_fill(const struct kernel_query *query, struct error *err);
int kernel_query_map_fd(const struct kernel_query *query, const char *name);
