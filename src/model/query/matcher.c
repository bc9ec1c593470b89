#include "model/query/matcher.h"

#include <stdlib.h>

#include "base/map.h"

struct matcher {
	const struct expression *expression;
	struct glob *globs; /* by test */
	bool *fits;	    /* likewise: whether it fits any type */
	struct map bound_by_type;
	ARRAY(const struct event_type *) types;
	struct arena arena;
	struct buffer scratch;
	u64 unjudged;
};

struct matcher *matcher_new(const struct expression *expression)
{
	struct matcher *matcher = NEW(struct matcher);
	size_t count = expression->tests.count;

	matcher->expression = expression;
	matcher->globs = arena_new(&matcher->arena, count, sizeof(*matcher->globs));
	matcher->fits = arena_new(&matcher->arena, count, sizeof(*matcher->fits));
	for (size_t i = 0; i < count; i++) {
		const struct test *test = &expression->tests.items[i];

		if (test->operand.text)
			matcher->globs[i] = glob_compile(&matcher->arena, test->operand.text,
							 test->operand.size, test->op != OP_GLOB);
	}
	return matcher;
}

void matcher_free(struct matcher *matcher)
{
	if (!matcher)
		return;
	map_free(&matcher->bound_by_type, free);
	free(matcher->types.items);
	arena_free(&matcher->arena);
	buffer_free(&matcher->scratch);
	free(matcher);
}

const struct expression *matcher_expression(const struct matcher *matcher)
{
	return matcher->expression;
}

const struct bound_test *matcher_bind(struct matcher *matcher, const struct event_type *type)
{
	struct bound_test *bound = map_get(&matcher->bound_by_type, (uintptr_t)type);
	size_t count = matcher->expression->tests.count;

	if (bound)
		return bound;
	/* An arena aligns too little for a long double. */
	bound = memory_new(count + 1, sizeof(*bound));
	for (size_t i = 0; i < count; i++)
		matcher->fits[i] |= bound_test_init(&bound[i], &matcher->expression->tests.items[i],
						    &matcher->globs[i], type, NULL) == FIT_GOOD;
	map_put(&matcher->bound_by_type, (uintptr_t)type, bound);
	array_push(&matcher->types, type);
	return bound;
}

/* Takes a test as holding if its verdict is at least `least`. */
static bool follow(struct matcher *matcher, const struct event *event, enum match least, bool *met_unknown)
{
	const struct bound_test *bound = matcher_bind(matcher, event->type);
	const struct test *tests = matcher->expression->tests.items;
	size_t at = 0;

	while (at < matcher->expression->tests.count) {
		enum match verdict = bound_test_judge(&bound[at], event, &matcher->scratch);

		*met_unknown |= verdict == MATCH_UNKNOWN;
		at = verdict >= least ? tests[at].if_true : tests[at].if_false;
	}
	return at != GOTO_NO_MATCH;
}

enum match matcher_judge(struct matcher *matcher, const struct event *event)
{
	bool met_unknown = false;

	if (!follow(matcher, event, MATCH_UNKNOWN, &met_unknown))
		return MATCH_NO;
	if (!met_unknown || follow(matcher, event, MATCH_YES, &met_unknown))
		return MATCH_YES;
	matcher->unjudged += !(event->flags & EVENT_UNFINISHED);
	return MATCH_UNKNOWN;
}

u64 matcher_unjudged(const struct matcher *matcher)
{
	return matcher->unjudged;
}

void matcher_explain_name(struct buffer *out, const char *name, const struct event_type *const *types,
			  size_t count)
{
	struct nearest nearest = { .wrong = name };
	struct buffer names = { 0 };

	for (size_t i = 0; i < count; i++)
		term_offer_names(types[i], &nearest);
	buffer_printf(out, "no chosen event has a field '%s'; ", name);
	if (nearest_finish(&nearest, &names))
		buffer_printf(out, "did you mean %s?", buffer_text(&names));
	else
		buffer_add_text(out, "ktape list shows each event's fields");
	buffer_free(&names);
}

static int refuse_test(const struct matcher *matcher, size_t index, struct error *err)
{
	const struct test *test = &matcher->expression->tests.items[index];
	enum test_fit best = FIT_NO_FIELD;
	struct buffer cause = { 0 };
	struct bound_test bound;
	struct error why;

	for (size_t i = 0; i < matcher->types.count && best != FIT_WRONG_WORD; i++) {
		enum test_fit fit =
			bound_test_init(&bound, test, &matcher->globs[index], matcher->types.items[i], &why);

		if (fit > best) {
			best = fit;
			*err = why;
		}
	}
	if (best != FIT_NO_FIELD)
		return -1;
	matcher_explain_name(&cause, test->name.text, matcher->types.items, matcher->types.count);
	expression_refuse(test->option, test->name.column, err, "%s", buffer_text(&cause));
	buffer_free(&cause);
	return -1;
}

int matcher_check(const struct matcher *matcher, struct error *err)
{
	for (size_t i = 0; matcher->types.count && i < matcher->expression->tests.count; i++)
		if (!matcher->fits[i] && matcher->expression->tests.items[i].option)
			return refuse_test(matcher, i, err);
	return 0;
}
