#include "unwind/lookahead.h"

#include <Zydis/Zydis.h>

#include "unwind/instructions.h"

#define WORD_SZ 8

/* NULL for a register that is not followed. */
static u64 *followed(struct lookahead *ahead, ZydisRegister name)
{
	name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
	return name == ZYDIS_REGISTER_RSP ? &ahead->sp : name == ZYDIS_REGISTER_RBP ? &ahead->fp : NULL;
}

static u64 *register_of(struct lookahead *ahead, const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? followed(ahead, operand->reg.value) : NULL;
}

static u64 address_of(struct lookahead *ahead, const ZydisDecodedOperand *operand)
{
	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.index != ZYDIS_REGISTER_NONE)
		return 0;
	const u64 *base = followed(ahead, operand->mem.base);

	return base && *base ? *base + (u64)operand->mem.disp.value : 0;
}

static void store_fp(struct lookahead *ahead, u64 address)
{
	if (ahead->saved_at)
		return;
	ahead->saved_at = address;
	ahead->saved_fp = ahead->fp;
}

/* What an instruction writes to its first operand, a followed register that holds `old`. */
static u64 result_of(struct lookahead *ahead, ZydisMnemonic mnemonic, u64 old,
		     const ZydisDecodedOperand *from)
{
	bool is_computable = old && from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
	const u64 *source = register_of(ahead, from);

	switch (mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
		return source ? *source : lookahead_word(ahead, address_of(ahead, from));
	case ZYDIS_MNEMONIC_LEA:
		return address_of(ahead, from);
	case ZYDIS_MNEMONIC_ADD:
		return is_computable ? old + from->imm.value.u : 0;
	case ZYDIS_MNEMONIC_SUB:
		return is_computable ? old - from->imm.value.u : 0;
	case ZYDIS_MNEMONIC_AND:
		return is_computable ? old & from->imm.value.u : 0;
	default:
		return 0;
	}
}

static void pop(struct lookahead *ahead, u64 *into)
{
	u64 word = lookahead_word(ahead, ahead->sp);

	ahead->sp += ahead->sp ? WORD_SZ : 0;
	if (into)
		*into = word;
}

static void execute(struct lookahead *ahead, ZydisMnemonic mnemonic, const ZydisDecodedOperand *operands)
{
	u64 *first = register_of(ahead, &operands[0]);

	if (mnemonic == ZYDIS_MNEMONIC_PUSH || mnemonic == ZYDIS_MNEMONIC_PUSHFQ) {
		ahead->sp -= ahead->sp ? WORD_SZ : 0;
		if (first == &ahead->fp)
			store_fp(ahead, ahead->sp);
	} else if (mnemonic == ZYDIS_MNEMONIC_POP || mnemonic == ZYDIS_MNEMONIC_POPFQ) {
		pop(ahead, mnemonic == ZYDIS_MNEMONIC_POP ? first : NULL);
	} else if (mnemonic == ZYDIS_MNEMONIC_LEAVE) {
		ahead->sp = ahead->fp;
		pop(ahead, &ahead->fp);
	} else if (first && (operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)) {
		*first = result_of(ahead, mnemonic, *first, &operands[1]);
	} else if (mnemonic == ZYDIS_MNEMONIC_MOV && register_of(ahead, &operands[1]) == &ahead->fp) {
		store_fp(ahead, address_of(ahead, &operands[0]));
	}
}

enum lookahead_end machine_look_ahead(struct lookahead *ahead)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	for (unsigned step = 0; step < ahead->steps_max && ahead->pc < ahead->end; step++) {
		ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT] = { 0 };
		ZydisDecodedInstruction is;
		u8 code[ZYDIS_MAX_INSTRUCTION_LENGTH];
		size_t size = MIN(sizeof(code), ahead->end - ahead->pc);

		if (ahead->pc == ahead->goal)
			return AHEAD_CALLS;
		if (!ahead->read(ahead->context, ahead->pc, code, size) ||
		    !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, size, &is, operands)))
			break;
		ahead->pc += is.length;
		switch (is.mnemonic) {
		case ZYDIS_MNEMONIC_RET:
			return AHEAD_RETURNS;
		case ZYDIS_MNEMONIC_CALL:
			return AHEAD_CALLS;
		case ZYDIS_MNEMONIC_HLT:
		case ZYDIS_MNEMONIC_INT3:
		case ZYDIS_MNEMONIC_UD2:
			return AHEAD_LOST;
		case ZYDIS_MNEMONIC_JMP:
			if (operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
				return AHEAD_JUMPS;
			ahead->pc += operands[0].imm.value.u;
			if (ahead->pc < ahead->start || ahead->pc >= ahead->end)
				return AHEAD_JUMPS;
			break;
		default:
			execute(ahead, is.mnemonic, operands);
		}
	}
	return AHEAD_LOST;
}

/* Decodes the instruction at `*at`, and moves on. */
static bool take_instruction(const u8 *code, size_t size, size_t *at, ZydisDecodedInstruction *is,
			     ZydisDecodedOperand *operands)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code + *at, size - *at, is, operands)))
		return false;
	*at += is->length;
	return true;
}

u64 machine_first_variable(const u8 *code, size_t size, u64 address)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction is;

	for (size_t at = 0; take_instruction(code, size, &at, &is, operands);)
		if (is.mnemonic == ZYDIS_MNEMONIC_MOV && operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY &&
		    operands[1].mem.base == ZYDIS_REGISTER_RIP)
			return address + at + (u64)operands[1].mem.disp.value;
	return 0;
}

u64 machine_first_tail_call(const u8 *code, size_t size, u64 address)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction is;

	for (size_t at = 0; take_instruction(code, size, &at, &is, operands);)
		if (is.mnemonic == ZYDIS_MNEMONIC_JMP && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
		    at + operands[0].imm.value.u >= size)
			return address + at + operands[0].imm.value.u;
	return 0;
}
