/* The stack of a call. The tracer unwinds it while the task is stopped, and sends its named frames. */
#pragma once

#include "base/arena.h"
#include "unwind/address_spaces.h"

struct stack_taker;

struct stack_taker *stack_taker_new(bool source_lines);
/* The process has mapped new code, or is gone. */
void stack_taker_forget(struct stack_taker *taker, s32 pid);
/* Call it now and then, to close the files that no process maps. */
void stack_taker_trim(struct stack_taker *taker);
/* Replaces the contents of `packed`. */
void stack_taker_take(struct stack_taker *taker, s32 pid, s32 tid, struct buffer *packed);

/* Adds what the process has mapped now. */
void mappings_read_process(struct address_spaces *spaces, s32 pid);
/* The stack lies in `arena`. */
const struct stack *stack_unpack(struct arena *arena, const void *packed, size_t size);
