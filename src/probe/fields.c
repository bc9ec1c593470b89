#include "probe/fields.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
};

int probe_refuse_at(const struct probe_selector *selector, const char *at, struct error *err,
		    const char *format, ...)
{
	char reason[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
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

/* `last_word` is what the field is called if it has no name. */
static int take_term(struct parser *parser, struct term *term, const char **last_word)
{
	u64 arg;

	*term = (struct term){ .at = skip_space(parser), .arg = -1 };
	*last_word = term->root = take_word(parser);
	term->is_number = read_number(term->root, strncmp(term->root, "0x", 2) ? 10 : 16, &term->number);
	if (!*term->root || (isdigit((u8)*term->root) && !term->is_number))
		return REFUSE(parser, term->at, "a value such as arg0 is wanted here");
	if (!strncmp(term->root, "arg", 3) && read_number(term->root + 3, 10, &arg))
		term->arg = (int)MIN(arg, INT32_MAX);
	const char *members = skip_space(parser);

	while (!term->is_number && (accept(parser, "->") || accept(parser, ".")))
		if (!*(*last_word = take_word(parser)))
			return REFUSE(parser, parser->at, "a member's name is wanted here");
	term->members = arena_copy(parser->arena, members, (size_t)(parser->at - members));
	return 0;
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
	const char *start = skip_space(parser), *name = take_word_before(parser, "="), *unused;
	const char *form_at = skip_space(parser), *form = take_word_before(parser, "(");

	*field = (struct probe_field){ 0 };
	if (name && isdigit((u8)*name))
		return REFUSE(parser, start, "start a field's name with a letter");
	if ((form && choose_form(parser, field, form, form_at)) ||
	    take_term(parser, &field->value, &field->name))
		return -1;
	field->name = name ? name : field->name;
	if (field->value.is_number)
		return REFUSE(parser, field->value.at, "a value such as arg0 is wanted here");
	if ((field->form == AS_STR || field->form == AS_BUF) && accept(parser, ",")) {
		if (take_term(parser, &field->length, &unused))
			return -1;
	} else if (field->form == AS_BUF) {
		return REFUSE(parser, parser->at, "buf needs a length, as in buf(arg0,16) or buf(arg0,arg1)");
	}
	return form && !accept(parser, ")") ? REFUSE(parser, parser->at, "a ) is wanted here") : 0;
}

static bool name_is_taken(const struct probe_fields *fields, const char *name, enum probe_kind kind)
{
	for (u32 i = 0; i < fields->count; i++)
		if (!strcmp(fields->items[i].name, name))
			return true;
	return kind != PROBE_USDT && !strcmp(name, LEFT_FIELD);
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
		if (name_is_taken(fields, field.name, selector->kind))
			return REFUSE(&parser, start, "the name '%s' is taken; give another, as in n=arg0",
				      field.name);
		fields->items[fields->count++] = field;
	} while (accept(&parser, ","));
	return accept(&parser, ")") ? 0 : REFUSE(&parser, parser.at, "a comma or ) is wanted here");
}

void probe_fields_add_arg(struct probe_fields *fields, int arg, const char *name, struct arena *arena)
{
	char plain[16];

	(void)snprintf(plain, sizeof(plain), "arg%d", arg);
	if (!name || !*name || name_is_taken(fields, name, PROBE_KPROBE))
		name = plain;
	name = arena_copy(arena, name, strlen(name));
	if (fields->count < NAMED_FIELDS_MAX)
		fields->items[fields->count++] = (struct probe_field){
			.name = name,
			.value = { .root = name, .members = "", .arg = arg },
		};
}
