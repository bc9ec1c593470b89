/* The state of a walk up a stack, and the steps to a caller that need no unwind table. */
#pragma once

#include "unwind/address_spaces.h"
#include "unwind/raw_stack.h"

enum walk_result {
	STEP_MADE,
	STEP_ROOT,
	STEP_FAILED,
	STEP_UNDECIDED,
};

struct frame_walk {
	const struct address_space *space;
	const struct raw_stack *raw;
	struct registers registers;
	size_t depth;	  /* how many frames are behind it */
	bool was_stopped; /* here, by an interrupt or a signal: the address is no return address */
	bool came_by_pointer;
};

static inline u64 walk_pc(const struct frame_walk *walk)
{
	return walk->registers.values[walk->registers.pc];
}

static inline u64 walk_sp(const struct frame_walk *walk)
{
	return walk->registers.values[walk->registers.sp];
}

/* 0 if it is not known. */
static inline u64 walk_register(const struct frame_walk *walk, unsigned number)
{
	return registers_have(&walk->registers, number) ? walk->registers.values[number] : 0;
}

static inline u64 walk_fp(const struct frame_walk *walk)
{
	return walk_register(walk, walk->registers.fp);
}

/* As a rule it is known only where the thread was stopped. It may be left over from an earlier call. */
static inline u64 walk_link(const struct frame_walk *walk)
{
	return walk_register(walk, ARCH_LINK_REGISTER);
}

/* 0 if it was not copied. */
static inline u64 walk_word(const struct frame_walk *walk, u64 address)
{
	u64 word;

	return raw_stack_read(walk->raw, address, &word) ? word : 0;
}

/* A return address without its signature, which takes bits above those of the highest code. */
static inline u64 walk_strip(const struct frame_walk *walk, u64 address)
{
	size_t count = walk->space->mappings.count;

	if (!(address & ARCH_SIGNATURE_BITS) || !count)
		return address;
	u64 used = UINT64_MAX >> __builtin_clzll((walk->space->mappings.items[count - 1].end - 1) | 1);

	/* A return address of 0 would pass for a root. */
	return (address & (used | ~ARCH_SIGNATURE_BITS)) ?: address;
}

/* Moves to a caller of which nothing else is known. It fails unless that is further up, and in code. */
enum walk_result walk_return(struct frame_walk *walk, u64 pc, u64 sp, u64 fp);
/* The same by a frame record: the caller's frame pointer and the return address, side by side. */
enum walk_result walk_leave_record(struct frame_walk *walk, u64 record, const struct mapping *mapping);
