/*
 * The language of --where and of triggers, parsed. docs/counting.md has the grammar.
 *
 * An expression is a list of tests, each of which says where to go on. Every `not` has been moved onto a
 * test, so a test that holds never makes a match less likely, and one that cannot be judged is taken to hold.
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

#define EXPRESSION_SZ_MAX 16384
#define EXPRESSION_TESTS_MAX 256
#define EXPRESSION_DEPTH_MAX 32

/* Where a test leads, if not to a later test. */
#define GOTO_MATCH (EXPRESSION_TESTS_MAX)
#define GOTO_NO_MATCH (EXPRESSION_TESTS_MAX + 1)

enum test_op {
	OP_TRUTH,   /* NAME, or NAME & MASK */
	OP_PRESENT, /* NAME != null */
	OP_EQUAL,
	OP_LESS,
	OP_GREATER,
	OP_AT_MOST,
	OP_AT_LEAST,
	OP_GLOB,
};

/* What it stands for depends on the field that it meets. */
struct literal {
	const char *text; /* NULL if there is none. Words are joined by | */
	size_t size;
	bool is_quoted;
	u32 column;
};

struct test {
	struct literal name, mask, operand;
	enum test_op op;
	bool is_negated;
	u16 if_true, if_false;
	const char *option; /* that the user wrote it in; NULL if ktape made it, and it need fit no event */
};

/* Starts out zeroed, and then matches everything. */
struct expression {
	ARRAY(struct test) tests;
	struct buffer text;
	struct arena arena;
};

/* Adds a condition that must hold too. `option` is as in struct test, and must last. */
int expression_add(struct expression *expression, const char *text, const char *option, struct error *err);
void expression_free(struct expression *expression);
/* Writes text so that expression_add() reads it back. */
void expression_quote(struct buffer *out, const char *text);
/* "0x10", "0644", "-1", "1.5", "4k", "10ms". A lone "1m" is a minute if `is_time`, and otherwise a MiB. */
bool expression_number(const char *word, bool is_time, long double *number);
/* Fails with the place and the cause. */
int expression_refuse(const char *option, u32 column, struct error *err, const char *format, ...)
	PRINTF_LIKE(4);
