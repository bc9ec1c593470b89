#include "probe/fields.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TERMS_MAX 64 /* in one field */

static const struct {
	const char *name;
	enum field_form form;
	u8 size;
} forms[] = {
	{ "str", AS_STR },	  { "buf", AS_BUF },	    { "hex", AS_HEX },	      { "s8", AS_INTEGER, 1 },
	{ "s16", AS_INTEGER, 2 }, { "s32", AS_INTEGER, 4 }, { "s64", AS_INTEGER, 8 }, { "u8", AS_INTEGER, 1 },
	{ "u16", AS_INTEGER, 2 }, { "u32", AS_INTEGER, 4 }, { "u64", AS_INTEGER, 8 },
};

struct parser {
	const struct probe_selector *selector;
	const char *at;
	struct arena *arena;
	struct error *err;
	/* Of the present field. */
	unsigned term_count;
	const char *last_word; /* what it is called if it has no name */
};

int probe_refuse_at(const struct probe_selector *selector, const char *at, struct error *err,
		    const char *format, ...)
{
	char reason[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	if (!at)
		return error_usage(err, "in '%s': %s", selector->text, reason);
	return error_usage(err, "in '%s', at '%s': %s", selector->text, at, reason);
}

#define REFUSE(parser, at, ...) \
	(probe_refuse_at((parser)->selector, at, (parser)->err, __VA_ARGS__), error_result())

static const char *skip_space(struct parser *parser)
{
	while (isspace((u8)*parser->at))
		parser->at++;
	return parser->at;
}

static bool accept(struct parser *parser, const char *text)
{
	bool there = !strncmp(skip_space(parser), text, strlen(text));

	parser->at += there ? strlen(text) : 0;
	return there;
}

static const char *take_word(struct parser *parser)
{
	const char *start = skip_space(parser);

	while (isalnum((u8)*parser->at) || *parser->at == '_')
		parser->at++;
	return arena_copy(parser->arena, start, (size_t)(parser->at - start));
}

/* Takes a word only if `mark` follows it. */
static const char *take_word_before(struct parser *parser, const char *mark)
{
	const char *start = parser->at, *word = take_word(parser);

	if (*word && accept(parser, mark))
		return word;
	parser->at = start;
	return NULL;
}

static bool read_number(const char *digits, int base, u64 *number)
{
	char *end;

	errno = 0;
	*number = strtoull(digits, &end, base);
	return isdigit((u8)*digits) && !*end && !errno;
}

static struct term *new_term(struct parser *parser, enum term_kind kind, const char *at,
			     const struct term *left)
{
	struct term *term = arena_new(parser->arena, 1, sizeof(*term));

	*term = (struct term){ .kind = kind, .at = at, .arg = -1, .left = left };
	return term;
}

static int count_term(struct parser *parser)
{
	if (++parser->term_count > TERMS_MAX)
		return REFUSE(parser, parser->at, "a field has at most %d parts", TERMS_MAX);
	return 0;
}

static int take_sum(struct parser *parser, const struct term **term);

/* A number, a register or a name, which may have C++'s or Rust's :: in it. */
static int take_primary(struct parser *parser, const struct term **out)
{
	const char *at = skip_space(parser);
	u64 arg;

	if (accept(parser, "("))
		return take_sum(parser, out)
			       ?: accept(parser, ")") ? 0
						      : REFUSE(parser, parser->at, "a ) is wanted here");
	struct term *term = new_term(parser, accept(parser, "%") ? TERM_REGISTER : TERM_NAME, at, NULL);
	const char *word = term->name = take_word(parser);

	*out = term;
	if (read_number(word, strncmp(word, "0x", 2) ? 10 : 16, &term->number)) {
		term->kind = TERM_NUMBER;
		return 0;
	}
	while (*word && !strncmp(parser->at, "::", 2)) {
		parser->at += 2;
		word = take_word(parser);
		term->name = arena_copy(parser->arena, at, (size_t)(parser->at - at));
	}
	if (!*word || isdigit((u8)*word))
		return REFUSE(parser, at, "a value such as arg0 is wanted here");
	if (!strncmp(term->name, "arg", 3) && read_number(term->name + 3, 10, &arg))
		term->arg = (int)MIN(arg, INT32_MAX);
	parser->last_word = parser->last_word ?: word;
	return 0;
}

static int take_member(struct parser *parser, const struct term **out)
{
	struct term *term = new_term(parser, TERM_MEMBER, skip_space(parser), *out);

	term->name = take_word(parser);
	*out = term;
	if (!*term->name)
		return REFUSE(parser, parser->at, "a member's name is wanted here");
	if (!isdigit((u8)*term->name))
		parser->last_word = term->name;
	return 0;
}

/* What stands on the right does not name the field, unless nothing else does. */
static int take_right(struct parser *parser, enum term_kind kind, const char *at, const struct term **out,
		      int (*take)(struct parser *, const struct term **))
{
	struct term *term = new_term(parser, kind, at, *out);
	const char *last_word = parser->last_word;
	int failed = take(parser, &term->right);

	parser->last_word = last_word ?: parser->last_word;
	*out = term;
	return failed;
}

static int take_unary(struct parser *parser, const struct term **out)
{
	const char *at = skip_space(parser);

	if (count_term(parser))
		return -1;
	if (accept(parser, "*") || accept(parser, "&")) {
		struct term *term = new_term(parser, *at == '*' ? TERM_DEREFERENCE : TERM_ADDRESS, at, NULL);

		*out = term;
		return take_unary(parser, &term->left);
	}
	if (*at == '-') {
		parser->at++;
		*out = new_term(parser, TERM_NUMBER, at, NULL);
		return take_right(parser, TERM_SUBTRACT, at, out, take_unary);
	}
	int failed = take_primary(parser, out);

	while (!failed) {
		at = skip_space(parser);
		if (accept(parser, "->") || accept(parser, "."))
			failed = count_term(parser) || take_member(parser, out);
		else if (accept(parser, "["))
			failed = take_right(parser, TERM_INDEX, at, out, take_sum) ||
				 (!accept(parser, "]") && REFUSE(parser, parser->at, "a ] is wanted here"));
		else
			return 0;
	}
	return -1;
}

static int take_sum(struct parser *parser, const struct term **term)
{
	int failed = take_unary(parser, term);

	for (const char *at; !failed && (*(at = skip_space(parser)) == '+' || *at == '-');) {
		parser->at++;
		failed = take_right(parser, *at == '+' ? TERM_ADD : TERM_SUBTRACT, at, term, take_unary);
	}
	return failed;
}

static int choose_form(struct parser *parser, struct probe_field *field, const char *word, const char *at)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		if (!strcmp(word, forms[i].name)) {
			field->form = forms[i].form;
			field->size = forms[i].size;
			field->is_signed = *word == 's';
			return 0;
		}
	}
	return REFUSE(parser, at, "there is no form '%s'; use str, buf, hex, s8 to s64 or u8 to u64", word);
}

static int take_field(struct parser *parser, struct probe_field *field)
{
	const char *start = skip_space(parser), *name = take_word_before(parser, "=");
	const char *form_at = skip_space(parser), *form = take_word_before(parser, "(");

	*field = (struct probe_field){ .at = start };
	parser->term_count = 0;
	parser->last_word = NULL;
	if (name && isdigit((u8)*name))
		return REFUSE(parser, start, "start a field's name with a letter");
	if ((form && choose_form(parser, field, form, form_at)) || take_sum(parser, &field->value))
		return -1;
	if (!parser->last_word)
		return REFUSE(parser, field->value->at, "a value such as arg0 is wanted here");
	field->name = name ? name : parser->last_word;
	if ((field->form == AS_STR || field->form == AS_BUF) && accept(parser, ",")) {
		if (take_sum(parser, &field->length))
			return -1;
	} else if (field->form == AS_BUF) {
		return REFUSE(parser, parser->at, "buf needs a length, as in buf(arg0,16) or buf(arg0,arg1)");
	}
	return form && !accept(parser, ")") ? REFUSE(parser, parser->at, "a ) is wanted here") : 0;
}

static bool name_is_taken(const struct probe_fields *fields, const char *name)
{
	for (u32 i = 0; i < fields->count; i++)
		if (!strcmp(fields->items[i].name, name))
			return true;
	return false;
}

int probe_fields_parse(struct probe_fields *fields, const struct probe_selector *selector,
		       struct arena *arena, struct error *err)
{
	struct parser parser = {
		.selector = selector,
		.at = selector->fields + 1,
		.arena = arena,
		.err = err,
	};

	fields->count = 0;
	if (accept(&parser, ")"))
		return 0;
	do {
		const char *start = skip_space(&parser);
		struct probe_field field;

		if (fields->count == NAMED_FIELDS_MAX)
			return REFUSE(&parser, start, "a probe has at most %d fields", NAMED_FIELDS_MAX);
		if (take_field(&parser, &field))
			return -1;
		if (name_is_taken(fields, field.name))
			return REFUSE(&parser, start, "the name '%s' is taken; give another, as in n=arg0",
				      field.name);
		fields->items[fields->count++] = field;
	} while (accept(&parser, ","));
	return accept(&parser, ")") ? 0 : REFUSE(&parser, parser.at, "a comma or ) is wanted here");
}

static void add_untyped(struct probe_fields *fields, int arg, const char *name, struct arena *arena)
{
	if (fields->count == NAMED_FIELDS_MAX)
		return;
	struct term *term = arena_new(arena, 1, sizeof(*term));

	*term = (struct term){ .kind = TERM_NAME, .name = arena_copy(arena, name, strlen(name)), .arg = arg };
	fields->items[fields->count++] = (struct probe_field){ .name = term->name, .value = term };
}

static bool may_name_field(const struct probe_fields *fields, const char *name)
{
	const char *end = name;

	while (name && (isalnum((u8)*end) || *end == '_'))
		end++;
	return end > name && !*end && !name_is_taken(fields, name);
}

void probe_fields_add_arg(struct probe_fields *fields, int arg, const char *name, struct arena *arena)
{
	char plain[16];

	(void)snprintf(plain, sizeof(plain), "arg%d", arg);
	add_untyped(fields, arg, may_name_field(fields, name) && strcmp(name, LEFT_FIELD) != 0 ? name : plain,
		    arena);
}

void probe_fields_add_variable(struct probe_fields *fields, const char *name, struct arena *arena)
{
	if (may_name_field(fields, name))
		add_untyped(fields, -1, name, arena);
}

const struct term *term_find_name(const struct term *term, bool (*wanted)(const struct term *, const void *),
				  const void *context)
{
	if (!term || term->kind == TERM_NAME)
		return term && wanted(term, context) ? term : NULL;
	return term_find_name(term->left, wanted, context) ?: term_find_name(term->right, wanted, context);
}

static bool is_result(const struct term *term, const void *unused)
{
	return term->arg < 0 && !strcmp(term->name, RESULT_NAME);
}

bool term_uses_result(const struct term *term)
{
	return term_find_name(term, is_result, NULL);
}
