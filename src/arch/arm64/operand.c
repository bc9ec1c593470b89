/* The assembler's syntax for operands, as USDT notes have it. */
#include "probe/operand_text.h"

#include <ctype.h>
#include <stdlib.h>

#include "arch/arm64/registers.h"

#define REGISTER_NAME_SZ 4
#define LOW_12_BITS 0xfff

/*
 * ARM64_NONE stands for the register that is always zero. Returns its width in bytes, or 0 for no register.
 */
static u8 register_named(const char *name, u8 *found)
{
	static const struct {
		const char *name;
		u8 number, width;
	} others[] = {
		{ "fp", ARM64_FP, 8 }, { "lr", ARM64_LR, 8 },	 { "sp", ARM64_SP, 8 },
		{ "pc", ARM64_PC, 8 }, { "xzr", ARM64_NONE, 8 }, { "wzr", ARM64_NONE, 4 },
	};
	char *end;

	for (size_t i = 0; i < COUNT_OF(others); i++) {
		if (!strcmp(name, others[i].name)) {
			*found = others[i].number;
			return others[i].width;
		}
	}
	if ((*name != 'x' && *name != 'w') || !isdigit((u8)name[1]))
		return 0;
	unsigned long number = strtoul(name + 1, &end, 10);

	if (*end || number > ARM64_LR - ARM64_X0)
		return 0;
	*found = (u8)(ARM64_X0 + number);
	return *name == 'x' ? 8 : 4;
}

/* Takes a general register, if one comes next. Returns its width in bytes, or 0. */
static u8 accept_register(struct cursor *cur, u8 *found)
{
	struct cursor ahead = *cur;
	char name[REGISTER_NAME_SZ];

	operand_text_word(&ahead, name, sizeof(name));
	u8 width = cursor_overran(&ahead) ? 0 : register_named(name, found);

	if (width)
		*cur = ahead;
	return width;
}

/* What follows an index register: nothing, ", lsl 2" or ", sxtw #2". */
static void take_extension(struct cursor *cur, struct operand *operand)
{
	if (!operand_text_accept(cur, ",") && !operand->index_is_narrow)
		return;
	operand->index_is_signed = operand->index_is_narrow && operand_text_accept(cur, "sxtw");
	if (!operand->index_is_signed && !operand_text_accept(cur, operand->index_is_narrow ? "uxtw" : "lsl"))
		cursor_fail(cur);
	operand_text_accept(cur, "#");
	int shift = operand_text_peek(cur) - '0';

	if (shift >= 0 && shift <= 3) {
		cursor_u8(cur);
		operand->scale = (u8)(1 << shift);
	}
}

static void take_displacement(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand_text_accept(cur, "#");
	/* The base then holds the symbol's page. */
	bool is_in_page = operand_text_accept(cur, ":lo12:");

	if (operand_text_sum(cur, place, &operand->offset) != is_in_page)
		cursor_fail(cur);
	if (is_in_page)
		operand->offset &= LOW_12_BITS;
}

/* What follows a [. */
static void take_address(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand->in_memory = true;
	if (accept_register(cur, &operand->base) != 8)
		cursor_fail(cur);
	if (operand_text_accept(cur, ",")) {
		u8 width = accept_register(cur, &operand->index);

		operand->index_is_narrow = width == 4;
		if (width)
			take_extension(cur, operand);
		else
			take_displacement(cur, place, operand);
	}
	if (!operand_text_accept(cur, "]"))
		cursor_fail(cur);
}

/* Compilers put only numbers here. A name, such as d0, is a register that a probe cannot read. */
static void take_immediate(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	operand_text_accept(cur, "#");
	if (operand_text_sum(cur, place, &operand->offset))
		cursor_fail(cur);
}

/* A selector puts % before a register, and a note does not. */
static void take_operand(struct cursor *cur, const struct operand_place *place, struct operand *operand)
{
	bool needs_register = operand_text_accept(cur, "%");
	u8 width = accept_register(cur, &operand->base);

	if (width)
		operand->size = MIN(width, operand->size);
	else if (needs_register)
		cursor_fail(cur);
	else if (operand_text_accept(cur, "["))
		take_address(cur, place, operand);
	else
		take_immediate(cur, place, operand);
}

size_t operands_parse(const char *text, const struct operand_place *place, struct operand *operands,
		      size_t max)
{
	return operand_text_parse(text, take_operand, place, operands, max);
}

u8 operand_register_word(u8 number)
{
	return number - ARM64_X0;
}

u8 operand_register_from_dwarf(u64 number)
{
	return number <= ARM64_SP - ARM64_X0 ? (u8)(ARM64_X0 + number) : ARM64_NONE;
}

u8 operand_site_register(void)
{
	return ARM64_PC;
}

bool operand_is_frame_register(u8 number)
{
	return number == ARM64_SP || number == ARM64_FP;
}
