/* The assembler's syntax for operands, as USDT notes have it. */
#include "probe/operand_text.h"

#include <sys/reg.h>

#include "arch/x86/registers.h"

/* By width: 8, 4, 2 and 1 bytes. */
static const char *const register_names[X86_REGISTER_COUNT][4] = {
	[X86_AX] = { "rax", "eax", "ax", "al" },
	[X86_CX] = { "rcx", "ecx", "cx", "cl" },
	[X86_DX] = { "rdx", "edx", "dx", "dl" },
	[X86_BX] = { "rbx", "ebx", "bx", "bl" },
	[X86_SP] = { "rsp", "esp", "sp", "spl" },
	[X86_BP] = { "rbp", "ebp", "bp", "bpl" },
	[X86_SI] = { "rsi", "esi", "si", "sil" },
	[X86_DI] = { "rdi", "edi", "di", "dil" },
	[X86_R8] = { "r8", "r8d", "r8w", "r8b" },
	[X86_R9] = { "r9", "r9d", "r9w", "r9b" },
	[X86_R10] = { "r10", "r10d", "r10w", "r10b" },
	[X86_R11] = { "r11", "r11d", "r11w", "r11b" },
	[X86_R12] = { "r12", "r12d", "r12w", "r12b" },
	[X86_R13] = { "r13", "r13d", "r13w", "r13b" },
	[X86_R14] = { "r14", "r14d", "r14w", "r14b" },
	[X86_R15] = { "r15", "r15d", "r15w", "r15b" },
	[X86_IP] = { "rip" },
};
static const char *const high_names[] = { "ah", "ch", "dh", "bh" };

/* What follows a %. Returns its width in bytes, or 0 for a register that a probe cannot read. */
static u8 take_register(struct cursor *cur, u8 *found, u8 *shift)
{
	char word[8];

	operand_text_word(cur, word, sizeof(word));
	for (size_t i = 0; i < COUNT_OF(high_names); i++) {
		if (!strcmp(word, high_names[i])) {
			*found = X86_AX + i;
			*shift = 8;
			return 1;
		}
	}
	for (*found = X86_AX; *found < X86_REGISTER_COUNT; ++*found)
		for (size_t i = 0; i < 4; i++)
			if (register_names[*found][i] && !strcmp(word, register_names[*found][i]))
				return (u8)(8 >> i);
	*found = X86_NONE;
	cursor_fail(cur);
	return 0;
}

static void take_address_register(struct cursor *cur, u8 *found)
{
	u8 shift;

	if (operand_text_accept(cur, "%") && take_register(cur, found, &shift) != 8)
		cursor_fail(cur);
}

static void take_address(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand->in_memory = true;
	bool has_address = operand_text_peek(cur) != '(' && operand_text_sum(cur, place, &operand->offset);

	if (!operand_text_accept(cur, "("))
		return;
	take_address_register(cur, &operand->base);
	if (operand_text_accept(cur, ","))
		take_address_register(cur, &operand->index);
	if (operand_text_accept(cur, ","))
		operand->scale = (u8)(cursor_u8(cur) - '0');
	if (!operand_text_accept(cur, ")") || operand->scale > 8 || __builtin_popcount(operand->scale) != 1)
		cursor_fail(cur);
	if (operand->base == X86_IP && !has_address)
		cursor_fail(cur);
	if (operand->base == X86_IP)
		operand->offset = (s64)((u64)operand->offset - place->address);
}

static void take_operand(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand->thread_local = operand_text_accept(cur, "%fs:");
	if (operand_text_accept(cur, "%")) {
		u8 width = take_register(cur, &operand->base, &operand->shift);

		operand->size = width ? MIN(width, operand->size) : operand->size;
	} else if (operand_text_accept(cur, "$")) {
		operand_text_sum(cur, place, &operand->offset);
	} else {
		take_address(cur, place, operand);
	}
}

size_t operands_parse(const char *text, const struct operand_place *place, struct operand *operands,
		      size_t max)
{
	return operand_text_parse(text, take_operand, place, operands, max);
}

/* The order of pt_regs is that of ptrace, so it is the same in every kernel. */
u8 operand_register_word(u8 number)
{
	static const u8 words[] = { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8,
				    R9,	 R10, R11, R12, R13, R14, R15, RIP };

	return words[number - X86_AX];
}

u8 operand_register_from_dwarf(u64 number)
{
	static const u8 first_eight[] = { X86_AX, X86_DX, X86_CX, X86_BX, X86_SI, X86_DI, X86_BP, X86_SP };

	if (number < COUNT_OF(first_eight))
		return first_eight[number];
	return number < 16 ? (u8)(X86_R8 + number - 8) : X86_NONE;
}

u8 operand_site_register(void)
{
	return X86_IP;
}

bool operand_is_frame_register(u8 number)
{
	return number == X86_SP || number == X86_BP;
}
