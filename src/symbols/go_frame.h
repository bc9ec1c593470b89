/* How Go lays out a frame on a processor. */
#pragma once

#include "symbols/cfi.h"

/* A rule of Go's saves the return address first and the frame pointer second, if it saves those. */
enum {
	GO_SAVED_RETURN,
	GO_SAVED_FP,
	GO_SAVED_MAX = 3,
};

/*
 * Completes the rule for where a function has taken `size` bytes of stack, `made_sz` of them in its prologue.
 * False if there can be none.
 */
bool go_describe_frame(struct unwind_rule *rule, const char *function, s32 size, s32 made_sz);
