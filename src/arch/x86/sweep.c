#include "probe/sweep.h"

#include <stdlib.h>

#include "arch/x86/instruction.h"
#include "arch/x86/registers.h"

/* For each byte of a part. */
enum {
	MARK_START = 1,
	MARK_TARGET = 2,
};

static enum x86_register register_of(ZydisRegister which)
{
	ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, which);

	if (whole < ZYDIS_REGISTER_RAX || whole > ZYDIS_REGISTER_R15)
		return X86_NONE;
	return X86_AX + (whole - ZYDIS_REGISTER_RAX);
}

static bool keeps_arguments(const struct instruction *instruction)
{
	for (u8 i = 0; i < instruction->is.operand_count; i++) {
		const ZydisDecodedOperand *operand = &instruction->operands[i];

		if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
		    (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) &&
		    (register_of(operand->reg.value) || operand->reg.value == ZYDIS_REGISTER_RIP))
			return false;
	}
	return instruction->is.mnemonic != ZYDIS_MNEMONIC_UD2 &&
	       instruction->is.mnemonic != ZYDIS_MNEMONIC_HLT;
}

/* The kernel steps any other instruction, which takes a second trap: in a virtual machine, a slow one. */
static bool is_emulated(const struct instruction *instruction)
{
	const ZydisDecodedInstruction *is = &instruction->is;

	return (is->mnemonic == ZYDIS_MNEMONIC_PUSH &&
		instruction->operands->type == ZYDIS_OPERAND_TYPE_REGISTER) ||
	       (is->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE && is->raw.imm[0].is_relative);
}

static bool only_compares(const struct instruction *instruction)
{
	const ZydisDecodedOperand *operands = instruction->operands;
	ZydisMnemonic mnemonic = instruction->is.mnemonic;

	return mnemonic == ZYDIS_MNEMONIC_ENDBR64 ||
	       ((mnemonic == ZYDIS_MNEMONIC_CMP || mnemonic == ZYDIS_MNEMONIC_TEST) &&
		operands[0].type != ZYDIS_OPERAND_TYPE_MEMORY &&
		operands[1].type != ZYDIS_OPERAND_TYPE_MEMORY);
}

bool sweep_find_entry(struct cursor code, u64 *entry)
{
	struct instruction instruction;
	bool found = false;

	for (u64 address = *entry; instruction_take(&code, address, &instruction);
	     address += instruction.is.length) {
		if (instruction_can_be_probed(&instruction) && (!found || is_emulated(&instruction))) {
			*entry = address;
			found = true;
		}
		if (found ? !only_compares(&instruction) : !keeps_arguments(&instruction))
			break;
	}
	return found;
}

/* 0 for a condition that is not of the flags alone. */
static u32 taken_when(const ZydisDecodedInstruction *is)
{
	u32 taken = 0;

	if (is->meta.category == ZYDIS_CATEGORY_UNCOND_BR)
		return UINT32_MAX;
	if (is->opcode >> 4 != 7 && is->opcode >> 4 != 8)
		return 0;
	for (u32 flags = 0; flags < 32; flags++) {
		bool carry = flags & 1, parity = flags & 2, zero = flags & 4, sign = flags & 8;
		bool overflow = flags & 16, less = sign != overflow;
		bool holds[] = { overflow, carry, zero, carry || zero, sign, parity, less, less || zero };

		taken |= (u32)(holds[(is->opcode >> 1) & 7] != (is->opcode & 1)) << flags;
	}
	return taken;
}

static struct operand target_of(const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
		return (struct operand){ .readable = true,
					 .base = register_of(operand->reg.value),
					 .size = 8 };
	/* A jump through a variable or the GOT is never a switch. */
	if (operand->mem.base == ZYDIS_REGISTER_RIP || operand->mem.segment == ZYDIS_REGISTER_FS)
		return (struct operand){ 0 };
	return (struct operand){
		.readable = true,
		.in_memory = true,
		.base = register_of(operand->mem.base),
		.index = register_of(operand->mem.index),
		.scale = operand->mem.scale,
		.offset = operand->mem.disp.value,
		.size = 8,
	};
}

static void note_jump(struct sweep *sweep, const struct instruction *instruction, u8 *marks)
{
	struct sweep_jump jump = {
		.exit = { .address = instruction->address },
		.is_indirect = instruction->operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE,
	};
	ZyanU64 target;

	if (jump.is_indirect) {
		/* Compilers mark the jump of a switch as notrack. */
		if (instruction->is.attributes & ZYDIS_ATTRIB_HAS_NOTRACK)
			return;
		jump.exit.target = target_of(instruction->operands);
	} else {
		ZydisCalcAbsoluteAddress(&instruction->is, instruction->operands, instruction->address,
					 &target);
		if (target >= sweep->part.start && target < sweep->part.end)
			marks[target - sweep->part.start] |= MARK_TARGET;
		if (sweep_stays(sweep, target))
			return;
		jump.target = target;
	}
	jump.exit.taken = instruction_can_be_probed(instruction) ? taken_when(&instruction->is) : 0;
	array_push(&sweep->jumps, jump);
}

static bool ends_flow(const ZydisDecodedInstruction *is)
{
	/* A call at the very end is one that does not return. */
	return is->meta.category == ZYDIS_CATEGORY_RET || is->meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
	       is->meta.category == ZYDIS_CATEGORY_CALL || is->meta.category == ZYDIS_CATEGORY_INTERRUPT ||
	       is->mnemonic == ZYDIS_MNEMONIC_UD2 || is->mnemonic == ZYDIS_MNEMONIC_HLT;
}

static const char *decode_part(struct sweep *sweep, struct cursor code, u8 *marks)
{
	struct instruction instruction;
	const ZydisDecodedInstruction *is = &instruction.is;
	size_t size = cursor_left(&code);
	bool ended = false;

	for (size_t at = 0; cursor_left(&code); at += is->length) {
		if (!instruction_take(&code, sweep->part.start + at, &instruction))
			return SWEEP_HOLDS_DATA;
		marks[at] |= MARK_START;
		/* glibc jumps over a lock prefix while it has one thread. */
		if (is->attributes & ZYDIS_ATTRIB_HAS_LOCK)
			marks[at + 1] |= MARK_START;
		if (instruction_is_jump(&instruction)) {
			note_jump(sweep, &instruction, marks);
		} else if (is->meta.category == ZYDIS_CATEGORY_RET) {
			if (!instruction_can_be_probed(&instruction))
				return SWEEP_EXIT_REFUSED;
			array_push(&sweep->returns, (struct code_exit){ .address = instruction.address });
		}
		ended = is->mnemonic == ZYDIS_MNEMONIC_NOP ? ended : ends_flow(is);
	}
	if (memchr(marks, MARK_TARGET, size))
		return "it jumps into the middle of an instruction";
	return ended ? NULL : SWEEP_RUNS_ON;
}

const char *sweep_part(struct sweep *sweep, struct cursor code)
{
	u8 *marks = memory_new(cursor_left(&code) + 1, 1);
	const char *problem = decode_part(sweep, code, marks);

	free(marks);
	return problem;
}
