#include "probe/formula.h"

static const struct formula *make(struct arena *arena, struct probe_step step, const struct formula *left,
				  const struct formula *right)
{
	unsigned step_count = 1 + (left ? left->step_count : 0) + (right ? right->step_count : 0);
	unsigned depth = MAX(left ? left->depth : 1, right ? right->depth + 1 : 0);

	if (step_count > PROBE_STEPS_MAX || depth > PROBE_STACK_MAX)
		return NULL;
	struct formula *formula = arena_alloc(arena, sizeof(*formula));

	*formula = (struct formula){
		.step = step, .left = left, .right = right, .step_count = (u8)step_count, .depth = (u8)depth
	};
	return formula;
}

const struct formula *formula_constant(struct arena *arena, u64 number)
{
	return make(arena, (struct probe_step){ .op = STEP_CONSTANT, .operand = number }, NULL, NULL);
}

const struct formula *formula_register(struct arena *arena, u8 number)
{
	if (!number)
		return NULL;
	return make(arena, (struct probe_step){ .op = STEP_REGISTER, .word = operand_register_word(number) },
		    NULL, NULL);
}

const struct formula *formula_thread_pointer(struct arena *arena)
{
	return make(arena, (struct probe_step){ .op = STEP_THREAD_POINTER }, NULL, NULL);
}

static bool adds_constant(const struct formula *formula)
{
	return formula->step.op == STEP_ADD && formula->step.is_immediate;
}

const struct formula *formula_load(struct arena *arena, const struct formula *address, u64 size)
{
	struct probe_step step = { .op = STEP_LOAD, .size = (u8)size };

	if (!address || size < 1 || size > sizeof(u64))
		return NULL;
	if (adds_constant(address)) {
		step.operand = address->step.operand;
		address = address->left;
	}
	return make(arena, step, address, NULL);
}

const struct formula *formula_apply(struct arena *arena, enum probe_op op, const struct formula *left,
				    u64 right)
{
	struct probe_step step = { .op = op, .is_immediate = true, .operand = right };

	if (!left || (op == STEP_DIVIDE && !right))
		return NULL;
	if (left->step.op == STEP_CONSTANT)
		return formula_constant(arena, probe_combine(op, left->step.operand, right));
	if (op == STEP_SUBTRACT)
		return formula_apply(arena, STEP_ADD, left, -right);
	if ((op == STEP_ADD && !right) || (op == STEP_MULTIPLY && right == 1))
		return left;
	if (op == STEP_ADD && (left->step.op <= STEP_THREAD_POINTER || adds_constant(left))) {
		step = left->step;
		step.operand += right;
		left = left->left;
	}
	return make(arena, step, left, NULL);
}

const struct formula *formula_combine(struct arena *arena, enum probe_op op, const struct formula *left,
				      const struct formula *right)
{
	if (!left || !right)
		return NULL;
	if (right->step.op == STEP_CONSTANT)
		return formula_apply(arena, op, left, right->step.operand);
	if (op == STEP_ADD && left->step.op == STEP_CONSTANT)
		return formula_apply(arena, op, right, left->step.operand);
	return make(arena, (struct probe_step){ .op = op }, left, right);
}

const struct formula *formula_bits(struct arena *arena, const struct formula *formula, u64 first, u64 count,
				   bool is_signed)
{
	if (!formula || !count || first >= 64 || count > 64 - first)
		return NULL;
	if (count == 64)
		return formula;
	const struct probe_step *inner = &formula->step;

	if (inner->op == STEP_BITS && first + count <= 64U - inner->right)
		return formula_bits(arena, formula->left, first + inner->right - inner->left, count,
				    is_signed);
	/* What is not wanted is not read: it may lie in a page that is not there. */
	if (inner->op == STEP_LOAD && first + count <= (u64)8 * inner->size) {
		struct probe_step load = *inner;

		load.size = (u8)howmany(first + count, 8);
		formula = make(arena, load, formula->left, NULL);
		if (!first && count % 8 == 0 && !is_signed)
			return formula;
	}
	struct probe_step step = { .op = STEP_BITS,
				   .left = (u8)(64 - first - count),
				   .right = (u8)(64 - count),
				   .is_signed = is_signed };

	if (formula->step.op == STEP_CONSTANT)
		return formula_constant(arena, probe_keep_bits(&step, formula->step.operand));
	return make(arena, step, formula, NULL);
}

const struct formula *formula_of_sum(struct arena *arena, const struct operand *operand)
{
	const struct formula *sum = formula_constant(arena, (u64)operand->offset);

	if (!operand->readable)
		return NULL;
	if (operand->base)
		sum = formula_combine(arena, STEP_ADD, sum, formula_register(arena, operand->base));
	if (operand->index) {
		const struct formula *index =
			formula_bits(arena, formula_register(arena, operand->index), 0,
				     operand->index_is_narrow ? 32 : 64, operand->index_is_signed);

		sum = formula_combine(arena, STEP_ADD, sum,
				      formula_apply(arena, STEP_MULTIPLY, index, operand->scale));
	}
	return operand->thread_local ? formula_combine(arena, STEP_ADD, sum, formula_thread_pointer(arena))
				     : sum;
}

const struct formula *formula_of_operand(struct arena *arena, const struct operand *operand)
{
	const struct formula *value = formula_of_sum(arena, operand);

	if (operand->in_memory)
		value = formula_load(arena, value, operand->size);
	return formula_bits(arena, value, operand->shift, (u64)8 * operand->size, operand->is_signed);
}

struct probe_number formula_compile(const struct formula *formula, step_list *steps)
{
	struct probe_number number = { .first = (u32)steps->count };

	if (!formula)
		return number;
	formula_compile(formula->left, steps);
	formula_compile(formula->right, steps);
	array_push(steps, formula->step);
	number.count = formula->step_count;
	return number;
}
