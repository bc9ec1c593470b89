/* From registers and stack bytes to the address of each call: by unwind tables, or else by frame pointers. */
#pragma once

#include "unwind/address_spaces.h"
#include "unwind/raw_stack.h"

/*
 * Writes at most `limit` addresses, leaf first; a caller's lies inside its call instruction. Returns how
 * many, and says whether the last is the root.
 */
size_t unwind(const struct address_space *space, const struct raw_stack *raw, u64 *addresses, size_t limit,
	      bool *whole);
/* Also writes where each frame's part of the stack ends, or 0 if that is not known. `ends` may be NULL. */
size_t unwind_with_ends(const struct address_space *space, const struct raw_stack *raw, u64 *addresses,
			u64 *ends, size_t limit, bool *whole);
