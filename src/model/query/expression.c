#include "model/query/expression.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/quantity.h"
#include "base/text.h"
#include "base/typography.h"

#define SHOWN_SZ 24 /* of the text at a mistake */

struct parser {
	struct expression *expression;
	const char *text, *at;
	const char *option;
	unsigned depth;
	struct error *err;
};

static const struct comparison {
	const char *sign;
	enum test_op op, mirrored;
	bool is_negated;
} comparisons[] = {
	{ "==", .op = OP_EQUAL, .mirrored = OP_EQUAL },
	{ "!=", .op = OP_EQUAL, .mirrored = OP_EQUAL, .is_negated = true },
	{ "<>", .op = OP_EQUAL, .mirrored = OP_EQUAL, .is_negated = true },
	{ "<=", .op = OP_AT_MOST, .mirrored = OP_AT_LEAST },
	{ ">=", .op = OP_AT_LEAST, .mirrored = OP_AT_MOST },
	{ "<", .op = OP_LESS, .mirrored = OP_GREATER },
	{ ">", .op = OP_GREATER, .mirrored = OP_LESS },
	{ "!~", .op = OP_GLOB, .mirrored = OP_GLOB, .is_negated = true },
	{ "~", .op = OP_GLOB, .mirrored = OP_GLOB },
	{ "=", .op = OP_EQUAL, .mirrored = OP_EQUAL },
};

int expression_refuse(const char *option, u32 column, struct error *err, const char *format, ...)
{
	char cause[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	return error_usage(err, "%s, column %u: %s", option ?: "the filter", column, cause);
}

static u32 column_of(const struct parser *parser)
{
	return (u32)(parser->at - parser->text) + 1;
}

static int refuse(const struct parser *parser, const char *cause)
{
	return expression_refuse(parser->option, column_of(parser), parser->err, "%s", cause);
}

static int expect(const struct parser *parser, const char *wanted)
{
	if (!*parser->at)
		return expression_refuse(parser->option, column_of(parser), parser->err,
					 "expected %s, but the expression ends", wanted);
	return expression_refuse(parser->option, column_of(parser), parser->err, "expected %s, not '%.*s'",
				 wanted, SHOWN_SZ, parser->at);
}

static bool is_word_byte(char byte)
{
	return isalnum((u8)byte) || (u8)byte >= 0x80 || (byte && strchr("_.:/*?-+@$", byte));
}

static void advance(struct parser *parser, size_t size)
{
	parser->at += size;
	while (isspace((u8)*parser->at))
		parser->at++;
}

/* Takes a sign, or a keyword in either case. */
static bool accept(struct parser *parser, const char *token)
{
	size_t size = strlen(token);

	if (strncasecmp(parser->at, token, size) != 0 ||
	    (isalpha((u8)*token) && is_word_byte(parser->at[size])))
		return false;
	advance(parser, size);
	return true;
}

/* Takes & or |, where it is not && or ||. */
static bool accept_single(struct parser *parser, char sign)
{
	if (parser->at[0] != sign || parser->at[1] == sign)
		return false;
	advance(parser, 1);
	return true;
}

bool expression_number(const char *word, bool is_time, long double *number)
{
	bool is_negative = *word == '-';
	char *end;

	word += is_negative;
	errno = 0;
	*number = strtoull(word, &end, 0);
	bool is_good = (isdigit((u8)*word) && !*end && !errno) ||
		       (is_time && quantity_time(word, 1, number)) || quantity_size(word, number) ||
		       quantity_time(word, 1, number);

	*number = is_negative ? -*number : *number;
	return is_good;
}

/* `at` is behind a backslash. One that quotes nothing here is left for a pattern. */
static const char *read_escape(const char *at, struct buffer *text)
{
	static const char letters[] = "nrt0\\\"'", meanings[] = "\n\r\t\0\\\"'";
	const char *letter = *at ? strchr(letters, *at) : NULL;

	if (*at == 'x' && isxdigit((u8)at[1]) && isxdigit((u8)at[2])) {
		buffer_add_char(text, (char)strtoul((char[]){ at[1], at[2], '\0' }, NULL, 16));
		return at + 3;
	}
	buffer_add(text, letter ? &meanings[letter - letters] : "\\", 1);
	return at + !!letter;
}

static int read_string(struct parser *parser, struct buffer *text)
{
	const char *at = parser->at + 1;

	while (*at != *parser->at) {
		if (!*at)
			return refuse(parser, "this quote is never closed");
		if (*at == '\\')
			at = read_escape(at + 1, text);
		else
			buffer_add_char(text, *at++);
	}
	advance(parser, (size_t)(at + 1 - parser->at));
	return 0;
}

/* As in C and bpftrace, a->b and a[0] are a.b and a.0. */
static int read_word(struct parser *parser, const char *wanted, struct buffer *text)
{
	const char *at = parser->at;

	for (;;) {
		size_t index_sz = *at == '[' ? strspn(at + 1, "0123456789") : 0;

		if (at[0] == '-' && at[1] == '>') {
			buffer_add_char(text, '.');
			at += strlen("->");
		} else if (index_sz && at[index_sz + 1] == ']') {
			buffer_printf(text, ".%.*s", (int)index_sz, at + 1);
			at += index_sz + strlen("[]");
		} else if (is_word_byte(*at)) {
			buffer_add_char(text, *at++);
		} else {
			break;
		}
	}
	if (at == parser->at)
		return expect(parser, wanted);
	const char *typography = typography_in(buffer_text(text));

	if (typography)
		return expression_refuse(parser->option, column_of(parser), parser->err, "this has %s",
					 typography);
	advance(parser, (size_t)(at - parser->at));
	return 0;
}

/* A, A|B or (A|B) */
static int read_words(struct parser *parser, const char *wanted, struct buffer *text)
{
	bool is_enclosed = accept(parser, "(");

	while (!read_word(parser, wanted, text)) {
		if (!accept_single(parser, '|'))
			return !is_enclosed || accept(parser, ")") ? 0 : expect(parser, "')'");
		buffer_add_char(text, '|');
	}
	return -1;
}

static int read_literal(struct parser *parser, const char *wanted, struct literal *literal)
{
	struct buffer text = { 0 };

	literal->column = column_of(parser);
	literal->is_quoted = *parser->at == '"' || *parser->at == '\'';
	int failed = literal->is_quoted ? read_string(parser, &text) : read_words(parser, wanted, &text);

	literal->size = text.size;
	literal->text = arena_copy(&parser->expression->arena, buffer_text(&text), text.size);
	buffer_free(&text);
	return failed;
}

static bool is_word(const struct literal *literal, const char *word)
{
	return !literal->is_quoted && !strcasecmp(literal->text, word);
}

static bool is_name(const struct literal *literal)
{
	return !literal->is_quoted && (isalpha((u8)*literal->text) || *literal->text == '_') &&
	       !is_word(literal, "and") && !is_word(literal, "or");
}

static int add_test(struct parser *parser, struct test test)
{
	if (parser->expression->tests.count == EXPRESSION_TESTS_MAX)
		return expression_refuse(parser->option, test.name.column, parser->err,
					 "an expression may have at most %d tests", EXPRESSION_TESTS_MAX);
	if (!is_name(&test.name))
		return expression_refuse(parser->option, test.name.column, parser->err,
					 "expected a field's name, not '%.*s'", SHOWN_SZ, test.name.text);
	bool asks_for_success =
		!strcmp(test.name.text, "errno") && test.op == OP_EQUAL && is_word(&test.operand, "0");

	if (test.op == OP_EQUAL && !test.mask.text && (is_word(&test.operand, "null") || asks_for_success)) {
		test.op = OP_PRESENT;
		test.is_negated = !test.is_negated;
	}
	test.if_true = GOTO_MATCH;
	test.if_false = GOTO_NO_MATCH;
	test.option = parser->option;
	array_push(&parser->expression->tests, test);
	return 0;
}

/* Leads the tests from `first` on to the next that is added: where they match if `both`, else where not. */
static void join(struct expression *expression, size_t first, bool both)
{
	u16 end = both ? GOTO_MATCH : GOTO_NO_MATCH, next = (u16)expression->tests.count;

	for (size_t i = first; i < next; i++) {
		struct test *test = &expression->tests.items[i];

		test->if_true = test->if_true == end ? next : test->if_true;
		test->if_false = test->if_false == end ? next : test->if_false;
	}
}

/* What follows `in`. */
static int parse_list(struct parser *parser, struct test test)
{
	size_t first = parser->expression->tests.count;
	bool is_square = accept(parser, "[");

	test.op = OP_EQUAL;
	if (!is_square && !accept(parser, "("))
		return expect(parser, "a list such as (1, 2)");
	while (!read_literal(parser, "a value", &test.operand) && !add_test(parser, test)) {
		if (!accept(parser, ","))
			return accept(parser, is_square ? "]" : ")")
				       ? 0
				       : expect(parser, "',' or the list's end");
		join(parser->expression, first, test.is_negated);
	}
	return -1;
}

/* Reads the comparison, if there is one, that follows the test's name and mask. */
static int finish_test(struct parser *parser, struct test test)
{
	if (text_starts_with(parser->at, "=~"))
		return refuse(parser,
			      "there are no regular expressions; ~ takes a pattern such as \"/etc/*\"");
	for (const struct comparison *at = comparisons; at < comparisons + COUNT_OF(comparisons); at++) {
		if (!accept(parser, at->sign))
			continue;
		if (read_literal(parser, "a value", &test.operand))
			return -1;
		test.op = at->op;
		test.is_negated ^= at->is_negated;
		if (!is_name(&test.name) && is_name(&test.operand) && !test.mask.text) {
			struct literal name = test.operand;

			test.operand = test.name;
			test.name = name;
			test.op = at->mirrored;
		}
		return add_test(parser, test);
	}
	if (accept(parser, "is")) {
		test.op = OP_PRESENT;
		test.is_negated ^= !accept(parser, "not");
		return accept(parser, "null") ? add_test(parser, test) : expect(parser, "null");
	}
	if (accept(parser, "not")) {
		test.is_negated = !test.is_negated;
		return accept(parser, "in") ? parse_list(parser, test) : expect(parser, "'in'");
	}
	return accept(parser, "in") ? parse_list(parser, test) : add_test(parser, test);
}

static int parse_either(struct parser *parser, bool is_negated);

/* (flags & MASK) == VALUE looks like a group until its end. */
static int parse_group(struct parser *parser, bool is_negated)
{
	struct expression *expression = parser->expression;
	size_t first = expression->tests.count;

	if (parse_either(parser, is_negated))
		return -1;
	if (!accept(parser, ")"))
		return expect(parser, "'&&', '||' or ')'");
	struct test test = expression->tests.items[first];

	if (expression->tests.count > first + 1 || test.op != OP_TRUTH || test.is_negated != is_negated)
		return 0;
	expression->tests.count--;
	return finish_test(parser, test);
}

static int parse_test(struct parser *parser, bool is_negated)
{
	struct test test = { .is_negated = is_negated };
	int failed;

	if (parser->depth++ > EXPRESSION_DEPTH_MAX)
		return expression_refuse(parser->option, column_of(parser), parser->err,
					 "an expression may nest at most %d deep", EXPRESSION_DEPTH_MAX);
	if (accept(parser, "!") || accept(parser, "not"))
		failed = parse_test(parser, !is_negated);
	else if (accept(parser, "("))
		failed = parse_group(parser, is_negated);
	else
		failed = read_literal(parser, "a field's name", &test.name) ||
			 (accept_single(parser, '&') && read_literal(parser, "a mask", &test.mask)) ||
			 finish_test(parser, test);
	parser->depth--;
	return failed ? -1 : 0;
}

/* Under a `not`, De Morgan's laws turn each of these two into the other. */
static int parse_both(struct parser *parser, bool is_negated)
{
	size_t first = parser->expression->tests.count;

	while (!parse_test(parser, is_negated)) {
		if (!accept(parser, "&&") && !accept(parser, "and"))
			return 0;
		join(parser->expression, first, !is_negated);
	}
	return -1;
}

static int parse_either(struct parser *parser, bool is_negated)
{
	size_t first = parser->expression->tests.count;

	while (!parse_both(parser, is_negated)) {
		if (!accept(parser, "||") && !accept(parser, "or"))
			return 0;
		join(parser->expression, first, is_negated);
	}
	return -1;
}

int expression_add(struct expression *expression, const char *text, const char *option, struct error *err)
{
	struct parser parser = {
		.expression = expression, .text = text, .at = text, .option = option, .err = err
	};
	struct buffer *whole = &expression->text;

	if (whole->size + strlen(text) > EXPRESSION_SZ_MAX)
		return expression_refuse(option, 1, err, "an expression may have at most %d bytes",
					 EXPRESSION_SZ_MAX);
	char *joined = whole->size ? memory_format("(%s) && (%s)", buffer_text(whole), text) : NULL;

	whole->size = 0;
	buffer_add_text(whole, joined ?: text);
	buffer_text(whole);
	free(joined);
	join(expression, 0, true);
	advance(&parser, 0);
	if (parse_either(&parser, false))
		return -1;
	if (*parser.at == ')')
		return refuse(&parser, "this ')' closes nothing");
	return *parser.at ? expect(&parser, "a comparison, '&&' or '||'") : 0;
}

void expression_free(struct expression *expression)
{
	free(expression->tests.items);
	buffer_free(&expression->text);
	arena_free(&expression->arena);
}

void expression_quote(struct buffer *out, const char *text)
{
	buffer_add_char(out, '"');
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			buffer_add_char(out, '\\');
		buffer_add_char(out, *text);
	}
	buffer_add_char(out, '"');
}
