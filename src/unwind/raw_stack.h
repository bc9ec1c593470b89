/* A thread's registers and a copy of its stack, as they are before unwinding. */
#pragma once

#include "symbols/cfi.h"

#define STACK_PART_COUNT 2

struct stack_part {
	u64 address;
	struct cursor bytes;
};

/* Where a frame record may lie anywhere in its frame, it tells only that the frame ends above it. */
enum sp_certainty {
	SP_EXACT,
	SP_LIKELY, /* JIT compilers put the record at the end */
	SP_AT_LEAST,
};

struct registers {
	u64 values[ARCH_DWARF_REGISTERS]; /* by DWARF's numbers */
	u64 known;			  /* a bit for each */
	u8 word_sz;
	u8 sp, fp, pc; /* the numbers of these */
	u8 sp_certainty;
};

struct raw_stack {
	struct registers registers;
	/* The second is for a signal handler's own stack, or Go's other one. */
	struct stack_part parts[STACK_PART_COUNT];
	bool has_holes; /* some pages could not be read, and are zeros */
};

/*
 * From a perf sample's PERF_SAMPLE_REGS_USER: one value for each bit of `mask`. `compat` is for a 32-bit
 * thread.
 */
void registers_from_perf(struct registers *registers, u64 mask, struct cursor values, bool compat);
/* Whether perf record can have asked for these registers to unwind on this processor. */
bool registers_suit_perf(u64 mask);
/* From the ARCH_REGS_WORDS of the kernel's struct pt_regs. */
void registers_from_kernel(struct registers *registers, const void *words);

static inline bool registers_have(const struct registers *registers, u64 number)
{
	return number < ARCH_DWARF_REGISTERS && ((registers->known >> number) & 1);
}

static inline void registers_set(struct registers *registers, unsigned number, u64 value)
{
	registers->values[number] = registers->word_sz == 4 ? (u32)value : value;
	registers->known |= (u64)1 << number;
}

static inline void registers_forget(struct registers *registers, unsigned number)
{
	registers->known &= ~((u64)1 << number);
}

/* False if those bytes were not copied. */
static inline bool raw_stack_read(const struct raw_stack *raw, u64 address, u64 *word)
{
	for (size_t i = 0; i < STACK_PART_COUNT; i++) {
		struct cursor bytes = raw->parts[i].bytes;

		if (!bytes.at)
			continue;
		cursor_take(&bytes, address - raw->parts[i].address);
		*word = raw->registers.word_sz == 4 ? cursor_u32(&bytes) : cursor_u64(&bytes);
		if (!cursor_overran(&bytes))
			return true;
	}
	return false;
}
