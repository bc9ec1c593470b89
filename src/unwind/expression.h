/* The DWARF expressions that unwind tables use: in the PLT, signal frames and realigned stacks. */
#pragma once

#include "unwind/raw_stack.h"

/* False if it needs a register or memory that is not known, or an operation that no such table uses. */
bool expression_evaluate(const struct recovery *recovery, const struct registers *registers,
			 const struct raw_stack *raw, u64 frame_address, u64 *result);
