/* A call stack whose frames are already named. */
#pragma once

#include "base/buffer.h"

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
	/* In the file, and of the function's start if that has no name. For the kernel, in the function. */
	u64 offset;
	u32 line;
	u32 flags;
	u64 id;		      /* frame_seal()'s hash of the rest: equal frames have equal ids, in any chunk */
	const char *build_id; /* of `file`, in hex */
	size_t text_sz;	      /* frame_seal()'s sum of the strings' lengths */
};

struct stack {
	const struct frame *const *frames; /* leaf first */
	u32 depth;
	bool cut; /* did not reach its root */
	u64 id;	  /* stack_seal()'s hash of the frames */
};

/* Appends the function's name, or for stripped code FILE+0xSTART. It is not escaped. */
void frame_label(struct buffer *out, const struct frame *frame);
void frame_seal(struct frame *frame);
/* The frames must be sealed. */
void stack_seal(struct stack *stack);
