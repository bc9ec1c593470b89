/* What the assemblers of all processors have in common, for operands_parse(). A mistake fails the cursor. */
#pragma once

#include "base/cursor.h"
#include "probe/operand.h"

/* Takes what follows an operand's type. It has no spaces. */
typedef void operand_take_fn(struct cursor *cur, const struct operand_place *place, struct operand *operand);

/* As operands_parse(). */
size_t operand_text_parse(const char *text, operand_take_fn *take, const struct operand_place *place,
			  struct operand *operands, size_t max);

/* The next character, or 0. */
int operand_text_peek(const struct cursor *cur);
/* Takes `text`, if that comes next. */
bool operand_text_accept(struct cursor *cur, const char *text);
void operand_text_word(struct cursor *cur, char *word, size_t word_sz);
/* A sum of numbers and at most one symbol, in any order. Returns whether it has an address in it. */
bool operand_text_sum(struct cursor *cur, const struct operand_place *place, s64 *sum);
