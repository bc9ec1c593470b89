/* An instruction by which a call may end. */
#pragma once

#include "probe/operand.h"

enum exit_kind {
	EXIT_RETURN,
	EXIT_LEAVE, /* a jump to code that cannot be followed */
	EXIT_AGAIN, /* a jump back to the entry */
};

struct code_exit {
	enum exit_kind kind;
	u64 address;
	/* Bit N says whether a jump is taken when the kernel side's regs_condition() is N. */
	u32 taken;
	/* If it is readable, a jump is taken only when one of these bits is set in it; or when none is. */
	struct operand tested;
	u64 tested_bits;
	bool if_clear;
	struct operand target; /* readable for a jump that may also stay inside its part, as a switch does */
	/* Of a return that is probed one instruction early: how far that raises the stack pointer. */
	u32 popped_sz;
	bool precedes_result; /* and whether it may change the result */
	u64 part_start, part_end;
};
