/* A call stack whose frames are already named. */
#pragma once

#include "base/base.h"

#define STACK_DEPTH_MAX 8192

/* Part of the file format. */
enum {
	FRAME_KERNEL = 1,
	FRAME_INLINED = 2, /* into the next frame */
};

/* Each string is NULL where it is not known. */
struct frame {
	const char *function;
	const char *file; /* the mapped file */
	const char *source;
	const char *runtime; /* "cpython" and the like; NULL for machine code */
	u64 offset;	     /* in the file */
	u32 line;
	u32 flags;
	u64 id; /* frame_seal()'s hash of the rest: equal frames have equal ids, in any chunk */
};

struct stack {
	const struct frame *const *frames; /* leaf first */
	u32 depth;
	bool cut; /* did not reach its root */
	u64 id;	  /* stack_seal()'s hash of the frames */
};

void frame_seal(struct frame *frame);
/* The frames must be sealed. */
void stack_seal(struct stack *stack);
