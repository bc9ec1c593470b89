#include "unwind/expression.h"

#include <dwarf.h>

#define OPERANDS_MAX 16

static bool combine(u8 atom, u64 left, u64 right, u64 *result)
{
	switch (atom) {
	case DW_OP_plus:
		*result = left + right;
		return true;
	case DW_OP_minus:
		*result = left - right;
		return true;
	case DW_OP_mul:
		*result = left * right;
		return true;
	case DW_OP_and:
		*result = left & right;
		return true;
	case DW_OP_or:
		*result = left | right;
		return true;
	case DW_OP_shl:
		*result = left << (right & 63);
		return true;
	case DW_OP_ge:
		*result = (s64)left >= (s64)right;
		return true;
	case DW_OP_drop:
		*result = left;
		return true;
	default:
		return false;
	}
}

/* For an operation that takes no operand. */
static bool produce(const Dwarf_Op *op, const struct registers *registers, u64 frame_address, u64 *result)
{
	u64 number = op->number, offset = op->number2;

	if (op->atom == DW_OP_call_frame_cfa) {
		*result = frame_address;
		return true;
	}
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
		*result = op->atom - DW_OP_lit0;
		return true;
	}
	if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
		*result = op->number;
		return true;
	}
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		number = op->atom - DW_OP_breg0;
		offset = op->number;
	} else if (op->atom == DW_OP_regx) {
		offset = 0;
	} else if (op->atom != DW_OP_bregx) {
		return false;
	}
	if (!registers_have(registers, number))
		return false;
	*result = registers->values[number] + offset;
	return true;
}

bool expression_evaluate(const struct recovery *recovery, const struct registers *registers,
			 const struct raw_stack *raw, u64 frame_address, u64 *result)
{
	u64 operands[OPERANDS_MAX] = { 0 }, *top = operands; /* the first stays unused */

	for (const Dwarf_Op *op = recovery->ops; op < recovery->ops + recovery->op_count; op++) {
		size_t count = (size_t)(top - operands);

		if (count && op->atom == DW_OP_plus_uconst)
			*top += op->number;
		else if (count + 1 < OPERANDS_MAX && produce(op, registers, frame_address, top + 1))
			top++;
		else if (count > 1 && combine(op->atom, top[-1], *top, top - 1))
			top--;
		else if (!count || op->atom != DW_OP_deref || !raw_stack_read(raw, *top, top))
			return false;
	}
	*result = *top;
	return top > operands;
}
