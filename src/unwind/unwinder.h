/* Builds one stack of named frames after another, each from its leaf outwards. */
#pragma once

#include "unwind/frame_walk.h"

struct kernel_name {
	const char *function, *module; /* either may be NULL; both are copied */
	u64 offset;		       /* in the function */
};

/* It is asked once for each address, and leaves `name` alone if it does not know. */
typedef void kernel_name_fn(void *context, u64 address, struct kernel_name *name);
/* One whose context is a struct kallsyms, or NULL. */
kernel_name_fn name_by_kallsyms;

/* `spaces` stays the caller's. */
struct stacks *stacks_new(struct spaces *spaces, kernel_name_fn *name_kernel, void *context);
void stacks_free(struct stacks *stacks);
/* Modules and BPF programs come and go. Call it between stacks. */
void stacks_forget_kernel(struct stacks *stacks);

void stacks_begin(struct stacks *stacks);
/* These take an address inside an instruction: for a caller, its return address less 1. */
const struct frame *stacks_kernel_frame(struct stacks *stacks, u64 address);
void stacks_add_address(struct stacks *stacks, s32 pid, u64 address);
/* `frame` must be sealed, and last as long as the stack is used. */
void stacks_add_frame(struct stacks *stacks, const struct frame *frame);
/* Unwinds. Returns whether it reached the root. */
bool stacks_add_raw(struct stacks *stacks, s32 pid, const struct raw_stack *raw);
/* The stack lasts until the next is begun, or `spaces` is changed. */
const struct stack *stacks_finish(struct stacks *stacks, bool cut);
