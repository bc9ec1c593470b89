/*
 * Turns the kernel's addresses into frames, and remembers them: for stacks and for fields, live or imported.
 */
#pragma once

#include "model/stack.h"

struct kernel_name {
	const char *function, *module; /* either may be NULL; both are copied */
	u64 offset;		       /* in the function */
};

/* Asks the running kernel, or a file that describes another. It leaves `name` alone if it does not know. */
typedef void kernel_name_fn(void *context, u64 address, struct kernel_name *name);

struct kernel_symbolizer *kernel_symbolizer_new(kernel_name_fn *find, void *context);
void kernel_symbolizer_free(struct kernel_symbolizer *symbolizer);
/* `address` lies inside an instruction: for a caller, it is its return address less 1. Never NULL. */
const struct frame *kernel_symbolizer_frame(struct kernel_symbolizer *symbolizer, u64 address);
/* Modules and BPF programs come and go. This releases every frame. */
void kernel_symbolizer_forget(struct kernel_symbolizer *symbolizer);
