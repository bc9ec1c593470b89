/* One test of an expression, as it applies to one type of event. */
#pragma once

#include "model/query/expression.h"
#include "model/query/glob.h"
#include "model/query/term.h"

enum match {
	MATCH_NO,
	MATCH_UNKNOWN, /* a value that it needs is cut or unreadable */
	MATCH_YES,
};

enum bound_form {
	BOUND_NEVER,
	BOUND_ALWAYS,
	BOUND_PRESENT, /* these two hold or not, whether the event has the field or not */
	BOUND_TRUTH,
	BOUND_NUMBER, /* term OP number; for these, an event that lacks the field fails, negated or not */
	BOUND_TERMS,  /* term OP other */
	BOUND_GLOB,
};

struct bound_test {
	enum bound_form form;
	enum test_op op;
	bool is_negated;
	bool has_mask; /* then the number is unsigned */
	u64 mask;
	long double number; /* holds any s64 or u64 exactly */
	struct event_term term, other;
	const struct glob *glob;
};

/* What a test is like for a type. A later one says more about a mistake. */
enum test_fit {
	FIT_NO_FIELD,
	FIT_WRONG_KIND,
	FIT_WRONG_WORD,
	FIT_GOOD,
};

/* `glob` is the test's operand. Unless it fits, the result never holds and `why`, if not NULL, says why. */
enum test_fit bound_test_init(struct bound_test *bound, const struct test *test, const struct glob *glob,
			      const struct event_type *type, struct error *why);
/* `scratch` is working space. */
enum match bound_test_judge(const struct bound_test *bound, const struct event *event,
			    struct buffer *scratch);
