/* Unwinds a stack, names its JIT-compiled frames, and puts an interpreter's frames among the native ones. */
#pragma once

#include "runtimes/common/walk_reader.h"
#include "runtimes/compiled_code.h"
#include "runtimes/go/stack_switch.h"
#include "runtimes/jit/jit.h"
#include "unwind/unwinder.h"

struct frame_merge_request {
	s32 pid;
	u64 time_ns;
	const struct address_space *space;
	const struct raw_stack *raw;
	const struct runtime_build *build; /* of the interpreter whose frames are due, or NULL */
	u64 code_start, code_sz;	   /* its own */
	const struct walk_reader *walk;	   /* NULL if there is none */
	struct compiled_code *code;	   /* likewise */
	struct go_switches *go;		   /* likewise */
	struct jit *jit;		   /* likewise */
};

struct frame_merger *frame_merger_new(void);
void frame_merger_free(struct frame_merger *frame_merger);
/* As unwinder_add_raw(). The frames last until the next call. */
bool frame_merge(struct frame_merger *frame_merger, struct unwinder *unwinder,
		 const struct frame_merge_request *request);
