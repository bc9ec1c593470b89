/*
 * V8. A frame holds its closure, which is often young and has moved by the time that the recorder reads it.
 * So this follows each to its SharedFunctionInfo, which seldom moves. `at` is a frame pointer.
 */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/v8/layout.h"

static __always_inline long v8_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct v8_layout *layout = walk_layout(walk);
	__u64 frame = walk->at, at = walk->head.texts_sz;

	barrier_var(at);
	if (at > WALK_TEXTS_SZ)
		return STOP;
	/* The function, the context and the caller's frame pointer. The hint takes their place. */
	__u64 *words = (void *)(walk->texts + at);

	if (fetch(context, words, V8_FUNCTION_AT + sizeof(__u64), frame - V8_FUNCTION_AT))
		return STOP;
	walk->at = words[2];
	if (words[0] & words[1] & V8_POINTER_TAG) {
		*(struct v8_hint *)words =
			(struct v8_hint){ .frame = frame,
					  .shared = WORD(words[0] - V8_POINTER_TAG, function_shared) };
		walk->head.texts_sz += sizeof(struct v8_hint);
	}
	return walk->at <= frame;
}
WALK_STEP(v8_step)

static __always_inline void v8_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;

	walk->at = walk->registers.fp;
	if (walk->head.texts_sz && walk->at >= walk->registers.sp)
		WALK_LOOP(v8_step, WALK_FRAMES_MAX);
}
