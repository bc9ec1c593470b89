/* A stack on one line, without the frames that say nothing. */
#pragma once

#include "base/buffer.h"
#include "model/stack.h"

enum stack_start {
	STACK_WHOLE,
	STACK_FROM_SLEEPER, /* the kernel function that called the scheduler */
	STACK_FROM_PROGRAM, /* past the kernel and the standard libraries */
};

/* "take_lock < worker". Shortens long names unless `frames` is STACK_DEPTH_MAX. */
void phrase_stack(struct buffer *out, const struct stack *stack, enum stack_start start, u32 frames);
