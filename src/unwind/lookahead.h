/*
 * Finds the state of a frame that was stopped while it was being built or taken down, in code that has no
 * unwind table. It follows the instructions that are still to come, for what they do to the stack and frame
 * pointers. Every path to a return leaves the stack alike, so no conditional jump is taken.
 */
#pragma once

#include "unwind/raw_stack.h"

enum lookahead_end {
	AHEAD_LOST,
	AHEAD_RETURNS,
	AHEAD_JUMPS, /* through a pointer, or out of the function */
	AHEAD_CALLS, /* or is at the goal: either way, the frame is complete */
};

struct lookahead {
	bool (*read)(void *context, u64 address, void *bytes, size_t size);
	void *context;
	const struct raw_stack *raw;
	u64 start, end; /* of the function */
	u64 goal;	/* or 0 */
	unsigned steps_max;
	u64 pc, sp, fp, link;	/* these move; 0 is a value that is not known */
	u64 saved_at, saved_fp; /* if the frame pointer is stored on the way */
	u64 link_saved_at, saved_link;
};

enum lookahead_end machine_look_ahead(struct lookahead *ahead);

/* A word of the stack as it will be by then, or 0. */
static inline u64 lookahead_word(const struct lookahead *ahead, u64 address)
{
	u64 word;

	if (address == ahead->saved_at)
		return ahead->saved_fp;
	if (ARCH_HAS_LINK_REGISTER && address == ahead->link_saved_at)
		return ahead->saved_link;
	return raw_stack_read(ahead->raw, address, &word) ? word : 0;
}

/*
 * For where the code has no frame, as at a return: the address that it returns to, and the stack pointer
 * then.
 */
static inline u64 lookahead_caller_pc(const struct lookahead *ahead)
{
	return ARCH_HAS_LINK_REGISTER ? ahead->link : lookahead_word(ahead, ahead->sp);
}

static inline u64 lookahead_caller_sp(const struct lookahead *ahead)
{
	return ahead->sp + (ARCH_HAS_LINK_REGISTER ? 0 : sizeof(u64));
}
