/*
 * Finds where a function can be probed on its way in and out. A uretprobe would need none of this,
 * but it rewrites the return address, which kills a program that unwinds or moves its stack. The functions
 * are the processor's, in arch/.
 */
#pragma once

#include "probe/operand.h"
#include "symbols/binary.h"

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
	struct operand target; /* readable for a jump that may also stay inside its part, as a switch does */
	u64 part_start, part_end;
};

struct function_code {
	u64 entry; /* the first instruction that the kernel can probe, with the arguments still in place */
	ARRAY(struct code_exit) exits;
	/* The function, then its cold code and the functions that it tail-calls, whose returns are its own.
	 */
	ARRAY(struct function) parts;
	const char *problem; /* why the exits are not known, or NULL */
};

/* False if not even the entry can be probed. Free `code` in either case. */
bool exits_find(struct binary *binary, u64 address, struct function_code *code);
void exits_free(struct function_code *code);
