/*
 * A number that probe.bpf.c computes at a site, as a tree. NULL stands for one that it cannot compute, and
 * spreads to all that is made from it.
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "probe/operand.h"
#include "probe/records.h"

struct formula {
	struct probe_step step;
	const struct formula *left, *right; /* what the step works on; either may be NULL */
	u8 step_count, depth;
};

typedef ARRAY(struct probe_step) step_list;

const struct formula *formula_constant(struct arena *arena, u64 number);
/* `number` is as in struct operand. */
const struct formula *formula_register(struct arena *arena, u8 number);
const struct formula *formula_thread_pointer(struct arena *arena);
/* 1 to 8 bytes, without a sign. */
const struct formula *formula_load(struct arena *arena, const struct formula *address, u64 size);
/* `op` is STEP_ADD or a later one. */
const struct formula *formula_combine(struct arena *arena, enum probe_op op, const struct formula *left,
				      const struct formula *right);
/* The same, with a constant on the right. */
const struct formula *formula_apply(struct arena *arena, enum probe_op op, const struct formula *left,
				    u64 right);
/* `count` bits from bit `first` on, extended to 64. */
const struct formula *formula_bits(struct arena *arena, const struct formula *formula, u64 first, u64 count,
				   bool is_signed);
/* base + index * scale + offset */
const struct formula *formula_of_sum(struct arena *arena, const struct operand *operand);
/* The operand's value. */
const struct formula *formula_of_operand(struct arena *arena, const struct operand *operand);

/* Appends its steps. */
struct probe_number formula_compile(const struct formula *formula, step_list *steps);
