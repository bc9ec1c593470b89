/*
 * Finds where a function can be probed on its way in and out. A uretprobe would need none of this,
 * but it rewrites the return address, which kills a program that unwinds or moves its stack.
 */
#pragma once

#include "probe/code_exit.h"
#include "symbols/binary.h"

struct function_code {
	u64 entry; /* the first instruction that the kernel can probe, with the arguments still in place */
	ARRAY(struct code_exit) exits;
	/*
	 * The function, then its cold code and the functions that it tail-calls, whose returns are its own.
	 */
	ARRAY(struct function) parts;
	const char *problem; /* why the exits are not known, or NULL */
};

/* False if not even the entry can be probed. Free `code` in either case. */
bool exits_find(struct binary *binary, u64 address, struct function_code *code);
void exits_free(struct function_code *code);
