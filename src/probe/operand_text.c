#include "probe/operand_text.h"

#include <ctype.h>
#include <stdlib.h>

#define SYMBOL_SZ_MAX 1024

int operand_text_peek(const struct cursor *cur)
{
	return cursor_left(cur) ? *cur->at : 0;
}

bool operand_text_accept(struct cursor *cur, const char *text)
{
	size_t size = strlen(text);

	if (size > cursor_left(cur) || memcmp(cur->at, text, size) != 0)
		return false;
	cursor_take(cur, size);
	return true;
}

void operand_text_word(struct cursor *cur, char *word, size_t word_sz)
{
	size_t size = 0;

	for (int next;
	     (next = operand_text_peek(cur)) && (isalnum(next) || next > 0x7f || strchr("_.$", next));) {
		if (size + 1 == word_sz)
			cursor_fail(cur);
		else
			word[size++] = (char)cursor_u8(cur);
	}
	word[size] = '\0';
}

bool operand_text_sum(struct cursor *cur, const struct operand_place *place, s64 *sum)
{
	bool has_address = false;
	u64 total = 0;

	do {
		bool negative = operand_text_accept(cur, "-");
		char word[SYMBOL_SZ_MAX], *end = word;
		s64 term = 0;

		operand_text_word(cur, word, sizeof(word));
		if (isdigit((u8)*word)) {
			term = (s64)strtoull(word, &end, 0);
			if (*end)
				cursor_fail(cur);
		} else {
			bool thread_local =
				operand_text_accept(cur, "@tpoff") || operand_text_accept(cur, "@TPOFF");

			if (!*word || negative || has_address ||
			    !place->find_symbol(place->context, word, thread_local, &term))
				cursor_fail(cur);
			has_address = !thread_local;
		}
		total += negative ? -(u64)term : (u64)term;
	} while (operand_text_accept(cur, "+") || operand_text_peek(cur) == '-');
	*sum = (s64)total;
	return has_address;
}

/* "-4@" or "8f@". The first version of the notes had none, and meant a long. */
static void take_type(struct cursor *cur, struct operand *operand)
{
	struct cursor ahead = *cur;
	bool is_signed = operand_text_accept(&ahead, "-");
	unsigned size = 0;

	while (isdigit(operand_text_peek(&ahead)) && size < 100)
		size = size * 10 + cursor_u8(&ahead) - '0';
	bool is_float = operand_text_accept(&ahead, "f");

	if (!operand_text_accept(&ahead, "@"))
		return;
	*cur = ahead;
	operand->is_signed = is_signed && !is_float;
	operand->is_float = is_float;
	if (size > 8 || __builtin_popcount(size) != 1 || (is_float && size < 4))
		cursor_fail(cur);
	else
		operand->size = (u8)size;
}

static struct operand parse(struct cursor cur, operand_take_fn *take, const struct operand_place *place)
{
	struct operand operand = { .scale = 1, .size = 8, .is_signed = true };

	take_type(&cur, &operand);
	take(&cur, place, &operand);
	operand.readable = !cursor_overran(&cur) && !cursor_left(&cur);
	return operand;
}

size_t operand_text_parse(const char *text, operand_take_fn *take, const struct operand_place *place,
			  struct operand *operands, size_t max)
{
	size_t count = 0;

	while (*(text += strspn(text, " \t"))) {
		char joined[SYMBOL_SZ_MAX];
		size_t size = 0;

		/* Assemblers allow spaces inside parentheses and brackets. */
		for (bool inside = false; *text && (inside || !isblank((u8)*text)); text++) {
			inside = strchr("([", *text) || (inside && !strchr(")]", *text));
			if (!isblank((u8)*text) && size < sizeof(joined))
				joined[size++] = *text;
		}
		if (count < max)
			operands[count] =
				parse(cursor_over(joined, size < sizeof(joined) ? size : 0), take, place);
		count++;
	}
	return count;
}
