/* The syscall table, compiled: a plan for the kernel side and an event type for each form of each call. */
#pragma once

#include "syscall/layout.h"

struct table_options {
	u32 string_sz;	  /* of a data buffer */
	bool environment; /* keep an execve's, not just its count */
};

/* One call in one ABI, or one variant of it. */
struct call_form {
	struct event_type type;
	struct plan plan;
	struct node *args, ret;
	present_fn *present;
};

struct variant {
	struct variant_key key;
	u32 form;
};

struct table {
	struct table_options options;
	u32 vector_limit;
	ARRAY(struct call_form *) forms; /* 0 is NULL */
	ARRAY(struct variant) variants;
	u16 form_of_number[CALL_ABI_COUNT]
			  [CALL_NUMBER_LIMIT]; /* that of unknown calls where there is no other */
	u16 unknown[CALL_ABI_COUNT];
	struct arena arena;
};

struct table *table_new(const struct table_options *options);
void table_free(struct table *table);
