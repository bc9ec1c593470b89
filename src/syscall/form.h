/* A row of the syscall table, compiled. */
#pragma once

#include "model/call_set.h"
#include "syscall/decode/layout.h"

struct table_options {
	u32 string_sz;			  /* of a data buffer */
	bool environment;		  /* keep an execve's, not just its count */
	const struct call_depths *depths; /* may be NULL */
	u32 vector_limit;		  /* of an array's elements; table_new() works it out */
};

/* One call in one ABI, or one variant of it. */
struct call_form {
	struct event_type type;
	struct call_plan plan;
	struct slot_node *args, ret;
	present_fn *present;
	u32 classes;	    /* CLASS_* */
	u32 always_present; /* how many of the first arguments */
};
