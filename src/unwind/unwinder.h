/*
 * Turns raw stacks and addresses into stacks of named frames: one after another, each from its leaf outwards.
 * It belongs to one thread.
 */
#pragma once

#include "unwind/frame_walk.h"

/* `spaces` stays the caller's. */
struct unwinder *unwinder_new(struct address_spaces *spaces);
void unwinder_free(struct unwinder *unwinder);

void unwinder_begin(struct unwinder *unwinder);
/* `address` lies inside an instruction: for a caller, it is its return address less 1. */
void unwinder_add_address(struct unwinder *unwinder, s32 pid, u64 address);
/* `frame` must be sealed, and last as long as the stack is used. */
void unwinder_add_frame(struct unwinder *unwinder, const struct frame *frame);
/* Unwinds. Returns whether it reached the root. */
bool unwinder_add_raw(struct unwinder *unwinder, s32 pid, const struct raw_stack *raw);
/* The stack lasts until the next is begun, or `spaces` is changed. */
const struct stack *unwinder_finish(struct unwinder *unwinder, bool cut);
