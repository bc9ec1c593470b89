/* What the unwinder needs to know of a processor's instructions, for code that has no unwind table. */
#pragma once

#include "unwind/walk_step.h"

/* The instructions on both sides of a place are read this far. */
#define CODE_REACH 16

/* A place in a file. */
struct code_place {
	const struct image *image;
	u64 offset, address;
	const u8 *code;
};

/* Moves to the caller, or says STEP_UNDECIDED if the frame pointer is the better guide. */
enum walk_result machine_leave_code(struct frame_walk *walk, const struct code_place *place);
/* Whether this may be a new thread that is still under the unwind table of its parent's call. */
bool machine_may_outrun_table(const struct registers *registers);
/* Whether a timer's interrupt enters the kernel by the function of this name. */
bool machine_is_timer_entry(const char *function);

/* Each of these takes a pointer to the place. */

/* Whether the bytes before it can be a call. */
bool machine_follows_call(const u8 *code);
/* Whether the thread has just come out of a call to clone, as the new one. */
bool machine_is_newborn(const u8 *code, const struct registers *registers);
/* If the code returns from a signal handler, loads the registers that the signal interrupted. */
bool machine_leave_signal(const u8 *code, const struct raw_stack *raw, struct registers *registers);

/*
 * For the whole function at `address`: the first variable that it loads, and the first function that it jumps
 * to. 0 if there is none.
 */
u64 machine_first_variable(const u8 *code, size_t size, u64 address);
u64 machine_first_tail_call(const u8 *code, size_t size, u64 address);

/* An UNWIND_INFO, as Windows and .NET have it. Its third byte counts the pairs of bytes behind its head. */
#define UNWIND_INFO_HEAD_SZ 4
#define UNWIND_INFO_SZ_MAX (UNWIND_INFO_HEAD_SZ + 2 * 255)

/*
 * Undoes as much of a prologue as has run by `offset` in its function. `*sp` then points at the return
 * address.
 */
bool machine_undo_prologue(struct cursor info, u64 offset, const struct raw_stack *raw, u64 *sp, u64 *fp);
