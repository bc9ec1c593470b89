/* From registers and stack bytes to the address of each call: by unwind tables, or else by frame pointers. */
#pragma once

#include "unwind/walk_step.h"

/* Knows the frames of a runtime's own code. It is asked first, and says STEP_UNDECIDED of all others. */
struct walk_guide {
	enum walk_result (*step)(void *context, struct frame_walk *walk, const struct mapping *mapping);
	void *context;
};

/*
 * Writes at most `limit` addresses, leaf first; a caller's lies inside its call instruction. Returns how
 * many, and says whether the last is the root.
 */
size_t unwind(const struct address_space *space, const struct raw_stack *raw, u64 *addresses, size_t limit,
	      bool *whole);
/* Also writes where each frame's part of the stack ends, or 0 if that is not known. Both may be NULL. */
size_t unwind_guided(const struct address_space *space, const struct raw_stack *raw,
		     const struct walk_guide *guide, u64 *addresses, u64 *ends, size_t limit, bool *whole);
