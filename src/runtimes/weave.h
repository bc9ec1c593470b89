/* Unwinds a stack, names its JIT-compiled frames, and puts an interpreter's frames among the native ones. */
#pragma once

#include "runtimes/common/walk_reader.h"
#include "runtimes/jit/jit.h"
#include "unwind/unwinder.h"

struct weave_request {
	s32 pid;
	u64 time_ns;
	const struct space *space;
	const struct raw_stack *raw;
	const struct runtime *runtime; /* the interpreter whose frames are due, or NULL */
	u64 code_start, code_sz;       /* its own */
	const struct walk *walk;       /* NULL if there is none */
	struct jit *jit;	       /* likewise */
};

struct weaver *weaver_new(void);
void weaver_free(struct weaver *weaver);
/* As stacks_add_raw(). The frames last until the next call. */
bool weave(struct weaver *weaver, struct stacks *stacks, const struct weave_request *request);
