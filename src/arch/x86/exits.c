#include "probe/exits.h"

#include <stdlib.h>

#include "arch/x86/instruction.h"
#include "arch/x86/registers.h"

#define PART_SZ_MAX ((u64)16 << 20)
#define TAIL_CALLS_MAX 16 /* parts, beyond which only cold code is followed */
#define PARTS_MAX 64
#define ENTRY_SLIDE_MAX 64
#define STEPS_MAX 20000
#define DWARF_SP 7

struct exit_finder {
	struct binary *binary;
	struct function_code *code;
	long steps_left; /* parts that fail are tried again by each jump to them */
	struct arena rules;
};

/* A direct jump that may lead out of its part. */
struct jump {
	struct code_exit exit;
	u64 target;
};

/* What one pass over a part finds. */
struct sweep {
	struct function part;
	ARRAY(struct code_exit) exits;
	ARRAY(struct jump) jumps;
	u8 *marks; /* for each byte */
};

enum {
	MARK_START = 1,
	MARK_TARGET = 2,
};

static size_t read_code(const struct exit_finder *finder, u64 address, u8 *bytes, size_t size)
{
	const struct image *image = binary_image(finder->binary);
	u64 offset;

	return image_offset_of(image, address, &offset) ? image_read(image, offset, bytes, size) : 0;
}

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

/* The first instruction that can be probed; or one just behind it that is cheaper, and sure to be reached. */
static bool find_entry(struct exit_finder *finder, u64 address)
{
	u8 bytes[ENTRY_SLIDE_MAX];
	struct cursor cur = cursor_over(bytes, read_code(finder, address, bytes, sizeof(bytes)));
	struct instruction instruction;
	bool found = false;

	for (; instruction_take(&cur, address, &instruction); address += instruction.is.length) {
		if (instruction_can_be_probed(&instruction) && (!found || is_emulated(&instruction))) {
			finder->code->entry = address;
			found = true;
		}
		if (found ? !only_compares(&instruction) : !keeps_arguments(&instruction))
			break;
	}
	return found;
}

/* Whether the unwind table says that the function has a frame here, so that no jump can be a tail call. */
static bool has_frame(struct exit_finder *finder, u64 address)
{
	const struct unwind_rule *rule = binary_rule_at(finder->binary, address, &finder->rules);

	return rule && !rule->frame.op_count && (rule->frame.number != DWARF_SP || rule->frame.offset != 8);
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

static bool holds(const struct function *part, u64 address)
{
	return address >= part->start && address < part->end;
}

static bool note_jump(struct exit_finder *finder, struct sweep *sweep, const struct instruction *instruction)
{
	const struct function *part = &sweep->part;
	struct code_exit exit = {
		.kind = EXIT_LEAVE,
		.address = instruction->address,
		.taken = taken_when(&instruction->is),
		.part_start = part->start,
		.part_end = part->end,
	};
	ZyanU64 target;

	if (instruction->operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		/* Compilers mark the jump of a switch as notrack. */
		if ((instruction->is.attributes & ZYDIS_ATTRIB_HAS_NOTRACK) ||
		    has_frame(finder, exit.address))
			return true;
		exit.target = target_of(instruction->operands);
		array_push(&sweep->exits, exit);
		return instruction_can_be_probed(instruction);
	}
	ZydisCalcAbsoluteAddress(&instruction->is, instruction->operands, exit.address, &target);
	if (holds(part, target))
		sweep->marks[target - part->start] |= MARK_TARGET;
	if (holds(part, target) &&
	    (part->start != finder->code->parts.items->start || target > finder->code->entry))
		return true;
	exit.taken = instruction_can_be_probed(instruction) ? exit.taken : 0;
	array_push(&sweep->jumps, (struct jump){ .exit = exit, .target = target });
	return true;
}

static bool ends_flow(const ZydisDecodedInstruction *is)
{
	/* A call at the very end is one that does not return. */
	return is->meta.category == ZYDIS_CATEGORY_RET || is->meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
	       is->meta.category == ZYDIS_CATEGORY_CALL || is->meta.category == ZYDIS_CATEGORY_INTERRUPT ||
	       is->mnemonic == ZYDIS_MNEMONIC_UD2 || is->mnemonic == ZYDIS_MNEMONIC_HLT;
}

/* A breakpoint in data or inside an instruction would change the program, so any doubt is a refusal. */
static const char *decode_part(struct exit_finder *finder, struct sweep *sweep, struct cursor cur)
{
	struct instruction instruction;
	const ZydisDecodedInstruction *is = &instruction.is;
	size_t size = cursor_left(&cur);
	bool ended = false;

	for (u64 address = sweep->part.start; cursor_left(&cur); address += is->length) {
		if (!instruction_take(&cur, address, &instruction))
			return "it holds bytes that are no instructions";
		sweep->marks[address - sweep->part.start] |= MARK_START;
		/* glibc jumps over a lock prefix while it has one thread. */
		if (is->attributes & ZYDIS_ATTRIB_HAS_LOCK)
			sweep->marks[address - sweep->part.start + 1] |= MARK_START;
		if (is->meta.category == ZYDIS_CATEGORY_RET)
			array_push(&sweep->exits, (struct code_exit){
							  .kind = EXIT_RETURN,
							  .address = address,
							  .taken = UINT32_MAX,
							  .part_start = sweep->part.start,
						  });
		bool is_jump = instruction_is_jump(&instruction);

		if (is_jump ? !note_jump(finder, sweep, &instruction)
			    : is->meta.category == ZYDIS_CATEGORY_RET &&
				      !instruction_can_be_probed(&instruction))
			return "the kernel cannot probe one of its exits";
		ended = is->mnemonic == ZYDIS_MNEMONIC_NOP ? ended : ends_flow(is);
	}
	if (memchr(sweep->marks, MARK_TARGET, size))
		return "it jumps into the middle of an instruction";
	return ended ? NULL : "it runs on past its end";
}

static const char *add_part(struct exit_finder *finder, struct function part);

static bool is_stub(const struct exit_finder *finder, u64 address)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	GElf_Shdr header;

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		if (image_section(binary_image(finder->binary), sections[i], &header) &&
		    address - header.sh_addr < header.sh_size)
			return true;
	return false;
}

static const char *follow(struct exit_finder *finder, struct jump jump)
{
	struct function_code *code = finder->code;
	u64 start = code->parts.items->start;
	struct function part;

	if (jump.target >= start && jump.target <= code->entry) {
		/* From another function it is a new call. */
		jump.exit.kind = jump.exit.part_start == start ? EXIT_AGAIN : EXIT_LEAVE;
	} else {
		for (size_t i = 0; i < code->parts.count; i++)
			if (holds(&code->parts.items[i], jump.target))
				return NULL;
		bool is_cold = has_frame(finder, jump.exit.address);

		if (code->parts.count < (is_cold ? PARTS_MAX : TAIL_CALLS_MAX) &&
		    !is_stub(finder, jump.target) && binary_function_at(finder->binary, jump.target, &part) &&
		    !add_part(finder, part))
			return NULL;
		if (is_cold)
			return "it jumps to code that cannot be followed";
	}
	array_push(&code->exits, jump.exit);
	return jump.exit.taken ? NULL : "the kernel cannot probe one of its exits";
}

/* Returns a problem, and then leaves the code as it was. */
static const char *add_part(struct exit_finder *finder, struct function part)
{
	struct function_code *code = finder->code;
	size_t size = part.end - part.start, exit_count = code->exits.count, part_count = code->parts.count;

	if (size > PART_SZ_MAX)
		return "it is too large";
	u8 *bytes = memory_new(2, size + 1);
	struct sweep sweep = { .part = part, .marks = bytes + size };
	const char *problem = "its code is not in the file";

	array_push(&code->parts, part);
	if (read_code(finder, part.start, bytes, size) == size)
		problem = decode_part(finder, &sweep, cursor_over(bytes, size));
	free(bytes);
	for (size_t i = 0; !problem && i < sweep.exits.count; i++)
		array_push(&code->exits, sweep.exits.items[i]);
	for (size_t i = 0; !problem && i < sweep.jumps.count; i++)
		problem = --finder->steps_left > 0 ? follow(finder, sweep.jumps.items[i])
						   : "it has too many jumps to other functions";
	if (problem) {
		code->exits.count = exit_count;
		code->parts.count = part_count;
	}
	free(sweep.exits.items);
	free(sweep.jumps.items);
	return problem;
}

bool exits_find(struct binary *binary, u64 address, struct function_code *code)
{
	struct exit_finder finder = { .binary = binary, .code = code, .steps_left = STEPS_MAX };
	struct function whole;

	*code = (struct function_code){ 0 };
	if (!find_entry(&finder, address))
		return false;
	bool is_bounded = binary_function_at(binary, address, &whole) && whole.start == address;

	code->problem = is_bounded ? add_part(&finder, whole) : NULL;
	/* A symbol with no size is given one byte. */
	if (!is_bounded || (code->problem && whole.end == address + 1))
		code->problem = "its size is not known";
	arena_free(&finder.rules);
	return true;
}

void exits_free(struct function_code *code)
{
	free(code->exits.items);
	free(code->parts.items);
}
