#include "model/query/bound_test.h"

#include <ctype.h>
#include <stdlib.h>

#include "model/codes.h"

#define NAMED_ERRNO_MAX 600 /* of those that have names */

struct binding {
	struct bound_test *bound;
	const struct test *test;
	const struct event_type *type;
	struct error *why;
};

#define REFUSE(binding, literal, fit, ...) \
	((binding)->why ? expression_refuse((binding)->test->option, (literal)->column, (binding)->why, \
					    __VA_ARGS__) \
			: 0, \
	 (fit))

/* Text shows O_CREAT as CREAT, so that is its name too. `near` may be NULL. */
static const struct name *find_name(const struct names *names, const char *word, struct nearest *near)
{
	size_t prefix_sz = names && names->prefix ? strlen(names->prefix) : 0;
	const struct name *alike = NULL;

	for (u32 i = 0; names && i < names->count; i++) {
		const struct name *name = &names->items[i];
		bool has_prefix = prefix_sz && !strncmp(name->text, names->prefix, prefix_sz);

		if (!strcmp(word, name->text))
			return name;
		if (!strcasecmp(word, name->text) ||
		    (has_prefix && !strcasecmp(word, name->text + prefix_sz)))
			alike = name;
		if (near)
			nearest_offer(near, name->text, name->text);
	}
	return alike;
}

static u32 find_errno(const char *word, struct nearest *near)
{
	struct buffer name = { 0 };
	u32 found = 0;

	if (!strcmp(word, "EWOULDBLOCK"))
		word = "EAGAIN";
	else if (!strcmp(word, "ENOTSUP"))
		word = "EOPNOTSUPP";
	for (u32 error = 1; error < NAMED_ERRNO_MAX && !found; error++) {
		name.size = 0;
		errno_format(&name, error);
		found = strcasecmp(word, buffer_text(&name)) ? 0 : error;
		if (near)
			nearest_offer(near, buffer_text(&name), buffer_text(&name));
	}
	buffer_free(&name);
	return found;
}

/* Sets `*name` too, if the word is one of the field's own. */
static bool read_word(const struct event_term *term, const char *word, long double *number,
		      const struct name **name, struct nearest *near)
{
	bool is_negative = *word == '-';
	const struct name *signal;

	if ((*name = find_name(term->names, word, near))) {
		*number =
			term_is_signed(term) ? (long double)(s64)(*name)->value : (long double)(*name)->value;
		return true;
	}
	if (expression_number(word, term_is_time(term), number))
		return true;
	if (!strcasecmp(word, "true") || !strcasecmp(word, "false")) {
		*number = tolower((u8)*word) == 't';
		return true;
	}
	if (term->root == TERM_ERRNO || (term->root == TERM_RET && is_negative)) {
		*number = find_errno(word + is_negative, near);
		*number = is_negative ? -*number : *number;
		return *number != 0;
	}
	signal = term->names ? NULL : find_name(&signal_names, word, NULL);
	*number = signal ? signal->value : 0;
	return signal;
}

static enum test_fit refuse_word(const struct binding *binding, const struct literal *literal,
				 const char *word)
{
	const char *field = binding->test->name.text;
	struct nearest near = { .wrong = word };
	struct buffer names = { 0 };
	const struct name *name;
	long double number;

	if (!binding->why)
		return FIT_WRONG_WORD;
	if (isdigit((u8)*word))
		return REFUSE(binding, literal, FIT_WRONG_WORD,
			      "'%s' is no number; write one such as 4096, 0x1f, 4k, 1M, 10ms or 1m30s", word);
	read_word(&binding->bound->term, word, &number, &name, &near);
	if (!near.names[0] && !literal->is_quoted)
		term_offer_names(binding->type, &near);
	bool is_near = nearest_finish(&near, &names);

	expression_refuse(binding->test->option, literal->column, binding->why,
			  "%s is a number, and has no value '%s'%s%s%s", field, word,
			  is_near ? "; did you mean " : "", buffer_text(&names), is_near ? "?" : "");
	buffer_free(&names);
	/* Of the events that have a field of this name, that one explains it best which has a near value. */
	return is_near ? FIT_WRONG_WORD : FIT_WRONG_KIND;
}

static u64 bits_of(long double number)
{
	return number < 0 ? (u64)(s64)MAX(number, INT64_MIN) : (u64)number;
}

/* `*name` is set if the literal is just one of the field's own names. */
static enum test_fit read_number(const struct binding *binding, const struct literal *literal,
				 long double *number, const struct name **name)
{
	char *words = memory_format("%s", literal->text), *rest = words;
	enum test_fit fit = FIT_GOOD;
	long double part = 0;

	for (char *word; fit == FIT_GOOD && (word = strsep(&rest, "|"));) {
		if (!read_word(&binding->bound->term, word, &part, name, NULL))
			fit = refuse_word(binding, literal, word);
		else
			*number = word == words ? part : (long double)(bits_of(*number) | bits_of(part));
		*name = word == words ? *name : NULL;
	}
	free(words);
	return fit;
}

/* `flags & O_RDONLY` asks whether that name applies, although its value is 0. */
static enum test_fit bind_mask(const struct binding *binding)
{
	struct bound_test *bound = binding->bound;
	const struct name *name = NULL;
	long double mask = 0;

	if (!term_is_integer(&bound->term))
		return REFUSE(binding, &binding->test->mask, FIT_WRONG_KIND,
			      "%s is no whole number, so it has no bits", binding->test->name.text);
	enum test_fit fit = read_number(binding, &binding->test->mask, &mask, &name);

	bound->has_mask = true;
	bound->mask = bits_of(mask);
	if (bound->op != OP_TRUTH)
		return fit;
	bound->op = name ? OP_EQUAL : OP_GREATER;
	if (name) {
		bound->mask = name->mask;
		bound->number = name->value;
	}
	return fit;
}

static enum test_fit bind_number(const struct binding *binding)
{
	const struct test *test = binding->test;
	struct bound_test *bound = binding->bound;
	const struct name *name;

	bound->form = BOUND_NUMBER;
	enum test_fit fit = test->mask.text ? bind_mask(binding) : FIT_GOOD;

	if (fit != FIT_GOOD || test->op == OP_TRUTH)
		return fit;
	if (!test->operand.is_quoted && !find_name(bound->term.names, test->operand.text, NULL))
		bound->other = term_bind(binding->type, test->operand.text);
	if (bound->other.root && term_is_integer(&bound->other)) {
		bound->form = BOUND_TERMS;
		return FIT_GOOD;
	}
	fit = read_number(binding, &test->operand, &bound->number, &name);
	/* No double is equal to a long double's 0.1. */
	if (bound->term.field->type == FIELD_FLOAT)
		bound->number = (double)bound->number;
	if (fit == FIT_GOOD && bound->term.root == TERM_RET && binding->type->kind == KIND_SYSCALL &&
	    test->op == OP_EQUAL && bound->number < -1)
		return REFUSE(binding, &test->operand, FIT_WRONG_WORD,
			      "a syscall that fails has a ret of -1; test its errno, as in errno == ENOENT");
	return fit;
}

/* A syscall answers to its name with or without its group, as in -e. */
static bool names_event(const struct glob *glob, const struct event_type *type)
{
	const char *call = event_type_in_group(type, "syscall");

	return glob_matches(glob, type->name, strlen(type->name)) ||
	       (call && glob_matches(glob, call, strlen(call)));
}

static enum test_fit bind_text(const struct binding *binding)
{
	const struct test *test = binding->test;
	struct bound_test *bound = binding->bound;

	if (test->mask.text || (test->op != OP_EQUAL && test->op != OP_GLOB))
		return REFUSE(binding, &test->name, FIT_WRONG_KIND, "%s is text; test it with ==, != or ~",
			      test->name.text);
	bound->form = BOUND_GLOB;
	if (bound->term.root == TERM_EVENT)
		bound->form = names_event(bound->glob, binding->type) != test->is_negated ? BOUND_ALWAYS
											  : BOUND_NEVER;
	return FIT_GOOD;
}

static enum test_fit bind(const struct binding *binding)
{
	const struct test *test = binding->test;
	struct bound_test *bound = binding->bound;
	struct event_term *term = &bound->term;

	if (test->op == OP_PRESENT || (test->op == OP_TRUTH && !test->mask.text)) {
		bound->form = test->op == OP_PRESENT ? BOUND_PRESENT : BOUND_TRUTH;
		if (!term->root)
			bound->form = test->is_negated ? BOUND_ALWAYS : BOUND_NEVER;
		return term->root ? FIT_GOOD : FIT_NO_FIELD;
	}
	if (!term->root)
		return FIT_NO_FIELD;
	term_enter_arrays(term);
	if (field_has_items(term->field))
		return REFUSE(binding, &test->name, FIT_WRONG_KIND,
			      "%s is a structure; name a member, as in %s.%s", test->name.text,
			      test->name.text,
			      term->field->member_count ? term->field->members->name : "name");
	if (field_is_text(term->field))
		return bind_text(binding);
	if (test->op != OP_GLOB)
		return bind_number(binding);
	if (test->mask.text || (term->root != TERM_ERRNO && term->field->type != FIELD_NAMES))
		return REFUSE(binding, &test->name, FIT_WRONG_KIND, "%s is a number, and ~ is for text",
			      test->name.text);
	bound->form = BOUND_GLOB;
	return FIT_GOOD;
}

enum test_fit bound_test_init(struct bound_test *bound, const struct test *test, const struct glob *glob,
			      const struct event_type *type, struct error *why)
{
	*bound = (struct bound_test){
		.op = test->op,
		.is_negated = test->is_negated,
		.term = term_bind(type, test->name.text),
		.glob = glob,
	};
	enum test_fit fit = bind(&(struct binding){ .bound = bound, .test = test, .type = type, .why = why });

	if (fit != FIT_GOOD && fit != FIT_NO_FIELD)
		bound->form = BOUND_NEVER;
	return fit;
}

static bool compares(enum test_op op, long double left, long double right)
{
	switch (op) {
	case OP_LESS:
		return left < right;
	case OP_GREATER:
		return left > right;
	case OP_AT_MOST:
		return left <= right;
	case OP_AT_LEAST:
		return left >= right;
	default:
		return left == right;
	}
}

/* A term with several values passes if any of them does. */
struct judging {
	const struct bound_test *bound;
	const struct event *event;
	struct buffer *scratch;
	bool has_value;
	enum match best;
};

static enum match verdict_of(bool holds)
{
	return holds ? MATCH_YES : MATCH_NO;
}

static long double number_of(const struct event_term *term, const struct event *event,
			     const struct value *value)
{
	if (term->field->type == FIELD_FLOAT)
		return value->f;
	if (term_is_signed(term) || (term->root == TERM_RET && event->error))
		return value->i;
	return value->u;
}

/* A length that is cut is at least that long. */
static enum match judge_number(const struct judging *judging, const struct value *value, long double right)
{
	const struct bound_test *bound = judging->bound;
	long double left =
		bound->has_mask ? value->u & bound->mask : number_of(&bound->term, judging->event, value);

	if (value->cut && (bound->has_mask || left <= right))
		return MATCH_UNKNOWN;
	return verdict_of(compares(bound->op, left, right));
}

static enum match judge_terms(struct judging *judging, const struct value *value)
{
	const struct event_term *term = &judging->bound->other;
	struct value other = term_value(term, judging->event);

	judging->has_value = other.state != VALUE_ABSENT;
	if (other.state != VALUE_SET || other.cut)
		return MATCH_UNKNOWN;
	return judge_number(judging, value, number_of(term, judging->event, &other));
}

static enum match judge_glob(const struct judging *judging, const struct value *value)
{
	const struct event_term *term = &judging->bound->term;
	const struct glob *glob = judging->bound->glob;
	struct buffer *text = judging->scratch;

	if (!field_is_text(term->field)) {
		text->size = 0;
		if (term->root == TERM_ERRNO)
			errno_format(text, (u32)value->u);
		else
			names_format(text, term->names, value->u, false);
		return verdict_of(glob_matches(glob, text->data, text->size));
	}
	if (!value->cut)
		return verdict_of(glob_matches(glob, value->bytes, value->size));
	/* A descriptor's path is cut at its start. */
	if (term->field == &fd_members[FD_PATH] || term->root == TERM_ANY_PATH)
		return MATCH_UNKNOWN;
	if (glob->ends_in_star && glob_matches(glob, value->bytes, value->size))
		return MATCH_YES;
	return glob_may_match(glob, value->bytes, value->size) ? MATCH_UNKNOWN : MATCH_NO;
}

static enum match judge_value(struct judging *judging, const struct value *value)
{
	const struct field *field = judging->bound->term.field;

	if (value->state != VALUE_SET)
		return MATCH_UNKNOWN;
	switch (judging->bound->form) {
	case BOUND_TRUTH:
		if (field_is_text(field) || field_has_items(field))
			return verdict_of(value->size || value->cut);
		return verdict_of(value->u || value->cut);
	case BOUND_NUMBER:
		return judge_number(judging, value, judging->bound->number);
	case BOUND_TERMS:
		return judge_terms(judging, value);
	case BOUND_GLOB:
		return judge_glob(judging, value);
	default:
		return MATCH_YES;
	}
}

static bool take_value(void *context, const struct value *value)
{
	struct judging *judging = context;

	judging->has_value = true;
	enum match verdict = judge_value(judging, value);

	judging->best = MAX(judging->best, verdict);
	return verdict == MATCH_YES;
}

enum match bound_test_judge(const struct bound_test *bound, const struct event *event, struct buffer *scratch)
{
	struct judging judging = { .bound = bound, .event = event, .scratch = scratch };

	if (bound->form <= BOUND_ALWAYS)
		return verdict_of(bound->form == BOUND_ALWAYS);
	term_visit(&bound->term, event, take_value, &judging);
	if (!judging.has_value && bound->form >= BOUND_NUMBER)
		return MATCH_NO;
	return bound->is_negated ? MATCH_YES - judging.best : judging.best;
}
