/*
 * V8. A frame holds its closure, which is often young and has moved by the time that the recorder reads it.
 * So this follows each to its SharedFunctionInfo, which seldom moves, and notes which function that is now.
 * `at` is a frame pointer, and `outer` how far the stack has been searched for one.
 */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/v8/layout.h"

#define V8_SEARCH_SZ 8192
#define V8_PIECE_WORDS 64
#define V8_FRAME_SZ_MAX (1 << 20)
#define V8_MARKER_MAX 128

static __always_inline void v8_follow(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct v8_layout *layout = walk_layout(walk);
	__u64 frame = walk->at, at = walk->head.texts_sz;

	walk->at = 0;
	barrier_var(at);
	if (at > WALK_TEXTS_SZ)
		return;
	/* The function, the context and the caller's frame pointer. The hint takes their place. */
	__u64 *words = (void *)(walk->texts + at);
	struct v8_hint *hint = (void *)words;

	if (fetch(context, words, V8_FUNCTION_AT + sizeof(__u64), frame - V8_FUNCTION_AT))
		return;
	if (words[2] - frame - 1 < V8_FRAME_SZ_MAX)
		walk->at = words[2];
	if (!(words[0] & words[1] & V8_POINTER_TAG))
		return;
	hint->shared = WORD(words[0] - V8_POINTER_TAG, function_shared);
	if (!(hint->shared & V8_POINTER_TAG))
		return;
	hint->frame = frame;
	hint->number.script = int_at(context, WORD(hint->shared - V8_POINTER_TAG, shared_script) -
						      V8_POINTER_TAG + V8_SCRIPT_ID_AT);
	hint->number.function = INT(hint->shared - V8_POINTER_TAG, shared_number);
	walk->head.texts_sz += sizeof(*hint);
}

/*
 * libc puts the frame pointer's register to other uses. The chain then starts at the frame by which V8 was
 * left. Below its link, that has a small number and the stack pointer that it had.
 */
static __always_inline long v8_search(struct walk_context *context)
{
	struct walk *walk = context->walk;
	__u64 *piece = (void *)walk->frames, sp = walk->registers.sp, slot = sp + walk->outer;
	__u64 index = walk->outer / sizeof(__u64) % V8_PIECE_WORDS;

	if (walk->head.texts_sz > WALK_CODE_SZ || walk->outer >= V8_SEARCH_SZ ||
	    (!index && fetch(context, piece, (V8_PIECE_WORDS + 2) * sizeof(__u64), slot - 2 * sizeof(__u64))))
		return STOP;
	walk->outer += sizeof(__u64);
	piece += index;
	if (piece[0] - sp < slot - sp && piece[1] - 1 < V8_MARKER_MAX &&
	    piece[2] - slot - 1 < V8_FRAME_SZ_MAX)
		walk->at = piece[2];
	return GO_ON;
}

static __always_inline long v8_step(struct walk_context *context)
{
	if (!context->walk->at)
		return v8_search(context);
	v8_follow(context);
	return GO_ON;
}
WALK_STEP(v8_step)

static __always_inline void v8_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;

	walk->at = walk->registers.fp - walk->registers.sp < V8_FRAME_SZ_MAX ? walk->registers.fp : 0;
	if (walk->head.texts_sz)
		WALK_LOOP(v8_step, WALK_FRAMES_MAX + V8_SEARCH_SZ / sizeof(__u64));
}
