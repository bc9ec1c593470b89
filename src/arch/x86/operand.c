/* The assembler's syntax for operands, as USDT notes have it. */
#include "probe/operand.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/reg.h>

#include "arch/x86/registers.h"
#include "base/cursor.h"

#define SYMBOL_SZ_MAX 1024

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

static int peek(const struct cursor *cur)
{
	return cursor_left(cur) ? *cur->at : 0;
}

static bool accept(struct cursor *cur, const char *text)
{
	size_t size = strlen(text);

	if (size > cursor_left(cur) || memcmp(cur->at, text, size) != 0)
		return false;
	cursor_take(cur, size);
	return true;
}

static void take_word(struct cursor *cur, char *word, size_t word_sz)
{
	size_t size = 0;

	for (int next; (next = peek(cur)) && (isalnum(next) || next > 0x7f || strchr("_.$", next));) {
		if (size + 1 == word_sz)
			cursor_fail(cur);
		else
			word[size++] = (char)cursor_u8(cur);
	}
	word[size] = '\0';
}

/* What follows a %. Returns its width in bytes, or 0 for a register that a probe cannot read. */
static u8 take_register(struct cursor *cur, u8 *found, u8 *shift)
{
	char word[8];

	take_word(cur, word, sizeof(word));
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

/* A sum of numbers and at most one symbol, in any order. Returns whether it has an address in it. */
static bool take_sum(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	bool has_address = false;
	u64 sum = 0;

	do {
		bool negative = accept(cur, "-");
		char word[SYMBOL_SZ_MAX], *end = word;
		s64 term = 0;

		take_word(cur, word, sizeof(word));
		if (isdigit((u8)*word)) {
			term = (s64)strtoull(word, &end, 0);
			if (*end)
				cursor_fail(cur);
		} else {
			bool thread_local = accept(cur, "@tpoff") || accept(cur, "@TPOFF");

			if (!*word || negative || has_address ||
			    !place->find_symbol(place->context, word, thread_local, &term))
				cursor_fail(cur);
			has_address = !thread_local;
		}
		sum += negative ? -(u64)term : (u64)term;
	} while (accept(cur, "+") || peek(cur) == '-');
	operand->offset = (s64)sum;
	return has_address;
}

static void take_address_register(struct cursor *cur, u8 *found)
{
	u8 shift;

	if (accept(cur, "%") && take_register(cur, found, &shift) != 8)
		cursor_fail(cur);
}

static void take_address(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand->in_memory = true;
	bool has_address = peek(cur) != '(' && take_sum(cur, place, operand);

	if (!accept(cur, "("))
		return;
	take_address_register(cur, &operand->base);
	if (accept(cur, ","))
		take_address_register(cur, &operand->index);
	if (accept(cur, ","))
		operand->scale = (u8)(cursor_u8(cur) - '0');
	if (!accept(cur, ")") || operand->scale > 8 || __builtin_popcount(operand->scale) != 1)
		cursor_fail(cur);
	if (operand->base == X86_IP && !has_address)
		cursor_fail(cur);
	if (operand->base == X86_IP)
		operand->offset = (s64)((u64)operand->offset - place->address);
}

/* "-4@" or "8f@". The first version of the notes had none, and meant a long. */
static void take_type(struct cursor *cur, struct operand *operand)
{
	struct cursor ahead = *cur;
	bool is_signed = accept(&ahead, "-");
	unsigned size = 0;

	while (isdigit(peek(&ahead)) && size < 100)
		size = size * 10 + cursor_u8(&ahead) - '0';
	bool is_float = accept(&ahead, "f");

	if (!accept(&ahead, "@"))
		return;
	*cur = ahead;
	operand->is_signed = is_signed && !is_float;
	operand->is_float = is_float;
	if (size > 8 || __builtin_popcount(size) != 1 || (is_float && size < 4))
		cursor_fail(cur);
	else
		operand->size = (u8)size;
}

static struct operand parse(struct cursor cur, const struct operand_place *place)
{
	struct operand operand = { .scale = 1, .size = 8, .is_signed = true };

	take_type(&cur, &operand);
	operand.thread_local = accept(&cur, "%fs:");
	if (accept(&cur, "%")) {
		u8 width = take_register(&cur, &operand.base, &operand.shift);

		operand.size = width ? MIN(width, operand.size) : operand.size;
	} else if (accept(&cur, "$")) {
		take_sum(&cur, place, &operand);
	} else {
		take_address(&cur, place, &operand);
	}
	operand.readable = !cursor_overran(&cur) && !cursor_left(&cur);
	return operand;
}

size_t operands_parse(const char *text, const struct operand_place *place, struct operand *operands,
		      size_t max)
{
	size_t count = 0;

	while (*(text += strspn(text, " \t"))) {
		char joined[SYMBOL_SZ_MAX];
		size_t size = 0;

		/* Assemblers allow spaces inside the parentheses. */
		for (bool inside = false; *text && (inside || !isblank((u8)*text)); text++) {
			inside = *text == '(' || (inside && *text != ')');
			if (!isblank((u8)*text) && size < sizeof(joined))
				joined[size++] = *text;
		}
		if (count < max)
			operands[count] = parse(cursor_over(joined, size < sizeof(joined) ? size : 0), place);
		count++;
	}
	return count;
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
