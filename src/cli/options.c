#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "base/quantity.h"

#define FIRST_LONG_ONLY 256

bool options_knows(const struct options *options, const char *name)
{
	for (size_t i = 0; i < options->known.count; i++)
		if (!strcmp(options->known.items[i]->name, name))
			return true;
	return false;
}

void options_declare(struct options *options, const struct option_spec *specs)
{
	for (; specs && specs->name; specs++)
		if (!options_knows(options, specs->name))
			array_push(&options->known, specs);
}

static const struct option_spec *spec_of(const struct options *options, int code)
{
	if (code >= FIRST_LONG_ONLY)
		return options->known.items[code - FIRST_LONG_ONLY];
	for (size_t i = 0; code && i < options->known.count; i++)
		if (options->known.items[i]->letter == code)
			return options->known.items[i];
	return NULL;
}

static int explain_wrong(const struct options *options, const char *word, struct error *err)
{
	const struct option_spec *spec = spec_of(options, optopt);
	struct nearest nearest = { .wrong = word + strspn(word, "-") };
	struct buffer hint = { 0 };

	if (spec && spec->value)
		return error_usage(err, "%s needs a value: %s", word, spec->value);
	if (spec)
		return error_usage(err, "--%s takes no value", spec->name);
	if (optopt)
		return error_usage(err, "there is no option -%c; see --help", optopt);
	for (size_t i = 0; i < options->known.count; i++) {
		char *name = memory_format("--%s", options->known.items[i]->name);

		nearest_offer(&nearest, name + 2, name);
		free(name);
	}
	if (!nearest_finish(&nearest, &hint))
		buffer_add_text(&hint, "--help");
	error_fill(err, ERROR_USAGE, "there is no option %s; try %s", word, buffer_text(&hint));
	buffer_free(&hint);
	return -1;
}

int options_parse(struct options *options, int argc, char **argv, bool in_order, struct error *err)
{
	struct option *longs = memory_new(options->known.count + 1, sizeof(*longs));
	struct buffer letters = { 0 };
	int code;

	buffer_add_text(&letters, in_order ? "+" : "");
	for (size_t i = 0; i < options->known.count; i++) {
		const struct option_spec *spec = options->known.items[i];

		longs[i] = (struct option){
			.name = spec->name,
			.has_arg = !!spec->value,
			.flag = NULL,
			.val = FIRST_LONG_ONLY + (int)i,
		};
		if ((options->as_go && !spec->value) || spec->value_is_optional)
			longs[i].has_arg = optional_argument;
		if (spec->letter)
			buffer_printf(&letters, "%c%s", spec->letter,
				      spec->value && !spec->value_is_optional ? ":" : "");
	}
	optind = opterr = 0;
	while ((code = (options->as_go ? getopt_long_only : getopt_long)(argc, argv, buffer_text(&letters),
									 longs, NULL)) != -1 &&
	       code != '?')
		options_add(options, spec_of(options, code)->name, optarg ? optarg : "");
	free(longs);
	buffer_free(&letters);
	options->operands = argv + optind;
	options->operand_count = argc - optind;
	return code == '?' ? explain_wrong(options, argv[optind - 1], err) : 0;
}

void options_add(struct options *options, const char *name, const char *value)
{
	array_push(&options->given, (struct option_given){ .name = name, .value = value });
}

void options_describe(const struct options *options, struct buffer *out)
{
	for (size_t i = 0; i < options->known.count; i++) {
		const struct option_spec *spec = options->known.items[i];
		size_t start = out->size;

		if (!spec->help)
			continue;
		if (spec->letter)
			buffer_printf(out, "  -%c, ", spec->letter);
		else
			buffer_add_text(out, "      ");
		buffer_printf(out, spec->value_is_optional ? "--%s[=%s]" : "--%s %s", spec->name,
			      spec->value ? spec->value : "");
		buffer_printf(out, "%*s%s\n", MAX(29 - (int)(out->size - start), 1), "", spec->help);
	}
}

void options_free(struct options *options)
{
	free(options->known.items);
	free(options->given.items);
}

const char *options_next(const struct options *options, const char *name, size_t *at)
{
	while (*at < options->given.count)
		if (!strcmp(options->given.items[(*at)++].name, name))
			return options->given.items[*at - 1].value;
	return NULL;
}

unsigned options_count(const struct options *options, const char *name)
{
	unsigned count = 0;

	for (size_t at = 0; options_next(options, name, &at);)
		count++;
	return count;
}

const char *options_text(const struct options *options, const char *name)
{
	const char *last = NULL, *value;

	for (size_t at = 0; (value = options_next(options, name, &at));)
		last = value;
	return last;
}

int options_refuse(const struct options *options, const char *const *names, const char *purpose,
		   struct error *err)
{
	for (; *names; names++)
		if (options_count(options, *names))
			return error_usage(err, "--%s is for %s", *names, purpose);
	return 0;
}

int options_selection(const struct options *options, const char *name, struct selection *selection,
		      struct error *err)
{
	const char *list;

	for (size_t at = 0; (list = options_next(options, name, &at));)
		if (selection_add(selection, list, err))
			return -1;
	return 0;
}

int options_flag(const struct options *options, const char *name, bool *is_on, struct error *err)
{
	const char *text = options_text(options, name);

	if (!text)
		return 0;
	*is_on = !*text || !strcasecmp(text, "true") || !strcasecmp(text, "t") || !strcmp(text, "1");
	if (*is_on || !strcasecmp(text, "false") || !strcasecmp(text, "f") || !strcmp(text, "0"))
		return 0;
	return error_usage(err, "--%s takes true or false, not '%s'", name, text);
}

/* Whether `amount` is whole and in range. */
static bool take_amount(long double amount, u64 min, u64 max, u64 *number)
{
	if (amount < min || amount > MIN(max, INT64_MAX) || amount != (u64)amount)
		return false;
	*number = (u64)amount;
	return true;
}

int options_number(const struct options *options, const char *name, u64 min, u64 max, u64 *number,
		   struct error *err)
{
	const char *text = options_text(options, name);
	long double amount;

	if (text && !(quantity_plain(text, &amount) && take_amount(amount, min, max, number)))
		return error_usage(err, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
				   name, min, max, text);
	return 0;
}

int options_size(const struct options *options, const char *name, u64 min, u64 max, u64 *number,
		 struct error *err)
{
	const char *text = options_text(options, name);
	long double amount;

	if (text && !(quantity_size(text, &amount) && take_amount(amount, min, max, number)))
		return error_usage(err,
				   "--%s takes a size from %" PRIu64 " to %" PRIu64
				   " bytes (K, M and G multiply), not '%s'",
				   name, min, max, text);
	return 0;
}

int options_time(const struct options *options, const char *name, u64 unit_ns, u64 *ns, struct error *err)
{
	const char *text = options_text(options, name);
	long double amount;

	if (text && !(quantity_time(text, unit_ns, &amount) && take_amount(amount, 0, UINT64_MAX, ns)))
		return error_usage(err, "--%s takes a time such as 200ms, 1.5s or 2m, not '%s'", name, text);
	return 0;
}
