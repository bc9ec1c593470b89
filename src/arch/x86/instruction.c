#include "arch/x86/instruction.h"

#include "probe/flow.h"

bool instruction_take(struct cursor *cur, u64 address, struct instruction *found)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	found->address = address;
	if (!ZYAN_SUCCESS(
		    ZydisDecoderDecodeFull(&decoder, cur->at, cursor_left(cur), &found->is, found->operands)))
		return false;
	cursor_take(cur, found->is.length);
	return true;
}

/*
 * The kernel refuses these, and in a file that is mapped later it does so in silence. It also takes some
 * vector instructions for the one-byte ones of the same opcode.
 */
bool instruction_can_be_probed(const struct instruction *instruction)
{
	static const u8 refused[] = { 0x26, 0x2e, 0x36, 0x3e, 0xf0 }; /* es, cs, ss, ds and lock */
	const ZydisDecodedInstruction *is = &instruction->is;

	for (u8 i = 0; i < is->raw.prefix_count; i++)
		if (memchr(refused, is->raw.prefixes[i].value, sizeof(refused)))
			return false;
	return is->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
	       !(is->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) && is->mnemonic != ZYDIS_MNEMONIC_UD2 &&
	       is->meta.category != ZYDIS_CATEGORY_INTERRUPT && is->meta.category != ZYDIS_CATEGORY_IO &&
	       is->meta.category != ZYDIS_CATEGORY_IOSTRINGOP;
}

bool instruction_is_jump(const struct instruction *instruction)
{
	const ZydisDecodedInstruction *is = &instruction->is;

	return is->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE &&
	       (is->meta.category == ZYDIS_CATEGORY_UNCOND_BR || is->meta.category == ZYDIS_CATEGORY_COND_BR);
}

/* Code that is not position-independent has an address as a plain number. */
static u64 referenced_by(const struct instruction *instruction)
{
	const ZydisDecodedOperand *source = &instruction->operands[1];
	ZyanU64 address = 0;

	if (instruction->is.mnemonic == ZYDIS_MNEMONIC_LEA && source->mem.base == ZYDIS_REGISTER_RIP)
		ZydisCalcAbsoluteAddress(&instruction->is, source, instruction->address, &address);
	else if (instruction->is.mnemonic == ZYDIS_MNEMONIC_MOV &&
		 source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		address = source->imm.value.u;
	return address;
}

static struct flow_step step_of(const struct instruction *instruction)
{
	const ZydisDecodedInstruction *is = &instruction->is;
	struct flow_step step = {
		.address = instruction->address,
		.referenced = referenced_by(instruction),
		.size = is->length,
		.falls_through = is->meta.category != ZYDIS_CATEGORY_RET &&
				 is->meta.category != ZYDIS_CATEGORY_UNCOND_BR &&
				 is->mnemonic != ZYDIS_MNEMONIC_INT3,
		.is_padding = is->mnemonic == ZYDIS_MNEMONIC_NOP || is->mnemonic == ZYDIS_MNEMONIC_INT3,
		.can_be_probed = instruction_can_be_probed(instruction),
	};
	ZyanU64 target = 0;

	if (instruction_is_jump(instruction)) {
		step.jumps_indirectly = instruction->operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
		if (!step.jumps_indirectly)
			ZydisCalcAbsoluteAddress(is, instruction->operands, step.address, &target);
		step.target = target;
	}
	for (u8 i = 0; i < is->operand_count; i++)
		step.may_write_memory |= instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
					 (instruction->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
	return step;
}

void flow_decode(struct flow *flow, struct cursor code, u64 address)
{
	struct instruction instruction;

	for (; instruction_take(&code, address, &instruction); address += instruction.is.length)
		array_push(&flow->steps, step_of(&instruction));
}
