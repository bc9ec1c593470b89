#include "cli/qualifiers.h"

#include <regex.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "model/codes.h"
#include "model/uapi_names.h"
#include "syscall/row_index.h"

/* Adds what `word` names to `chosen`, which has an element for each thing that could be named. */
typedef int choose_fn(const char *word, bool *chosen, struct error *err);

/* A set is "all", "none", or words between commas; a ! in front turns it round. */
static int read_set(const char *text, choose_fn *choose, bool *chosen, size_t count, struct error *err)
{
	size_t negations = strspn(text, "!");
	char *copy = memory_format("%s", text + negations), *rest = copy;
	int failed = *copy ? 0 : error_usage(err, "-e needs a set, such as trace=openat,%%network");

	for (const char *word; !failed && (word = strsep(&rest, ","));) {
		if (!strcmp(word, "all"))
			memset(chosen, true, count);
		else if (*word && strcmp(word, "none") != 0)
			failed = choose(word, chosen, err);
	}
	for (size_t i = 0; i < count; i++)
		chosen[i] ^= negations & 1;
	free(copy);
	return failed;
}

static size_t call_count(void)
{
	return native_call_names.count + compat_call_names.count;
}

static const struct name *call_at(size_t index)
{
	return index < native_call_names.count ? &native_call_names.items[index]
					       : &compat_call_names.items[index - native_call_names.count];
}

static int refuse_call(const char *word, struct error *err)
{
	struct nearest nearest = { .wrong = word };
	struct buffer names = { 0 };

	for (size_t i = 0; i < call_count(); i++)
		nearest_offer(&nearest, call_at(i)->text, call_at(i)->text);
	if (!nearest_finish(&nearest, &names))
		buffer_add_text(&names, "ktape list syscall");
	error_fill(err, ERROR_USAGE, "invalid system call '%s'; try %s", word, buffer_text(&names));
	buffer_free(&names);
	return -1;
}

/* The older classes may be written without their %. */
static u32 class_in(const char *word)
{
	static const char *const bare[] = { "file", "process", "network", "signal", "ipc", "desc", "memory" };

	for (size_t i = 0; i < COUNT_OF(bare); i++)
		if (!strcmp(word, bare[i]))
			return class_named(word);
	return *word == '%' ? class_named(word + 1) : 0;
}

static int choose_calls(const char *word, bool *chosen, struct error *err)
{
	bool found = *word == '?';
	char *end;

	word += strspn(word, "?");
	u32 class = class_in(word);
	struct row_index rows = { 0 };
	u64 number = strtoull(word, &end, 10);
	regex_t regex;

	if (*word == '/' && regcomp(&regex, word + 1, REG_EXTENDED | REG_NOSUB))
		return error_usage(err, "'%s' is no extended regular expression", word + 1);
	for (size_t i = 0; i < call_count(); i++) {
		const struct name *call = call_at(i);

		bool is_compat = i >= native_call_names.count, matches;

		if (class)
			matches = row_index_find(&rows, call->text, is_compat)->classes & class;
		else if (*word == '/')
			matches = !regexec(&regex, call->text, 0, NULL, 0);
		else
			matches = *end ? !strcmp(word, call->text) : !is_compat && call->value == number;
		if (matches)
			found = chosen[i] = true;
	}
	row_index_free(&rows);
	if (*word == '/')
		regfree(&regex);
	return found ? 0 : refuse_call(word, err);
}

static int read_calls(struct qualifiers *qualifiers, const char *text, struct error *err)
{
	/* The last element stands for the numbers that have no name. */
	bool *chosen = memory_new(call_count() + 1, sizeof(*chosen));
	int failed = read_set(text, choose_calls, chosen, call_count() + 1, err);
	bool max = chosen[call_count()];

	qualifiers->selectors.size = 0;
	buffer_add_text(&qualifiers->selectors, max ? "syscall," : "");
	for (size_t i = 0; i < call_count(); i++)
		if (chosen[i] != max)
			buffer_printf(&qualifiers->selectors, "%ssyscall:%s,", max ? "!" : "",
				      call_at(i)->text);
	free(chosen);
	return failed;
}

static int choose_signal(const char *word, bool *chosen, struct error *err)
{
	const char *bare = strncasecmp(word, "SIG", 3) ? word : word + 3;
	char *end;
	u64 number = strtoull(word, &end, 10);

	for (u32 i = 0; *end && i < signal_names.count; i++)
		if (!strcasecmp(signal_names.items[i].text + 3, bare))
			number = signal_names.items[i].value;
	if (number - 1 >= SIGNAL_MAX)
		return error_usage(err, "invalid signal '%s'; give a name such as SIGCHLD, or a number",
				   word);
	chosen[number - 1] = true;
	return 0;
}

static int choose_outcome(const char *word, bool *chosen, struct error *err)
{
	static const char *const outcomes[] = { "successful", "failed", "unfinished", "unavailable",
						"detached" };

	for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
		if (!strcmp(word, outcomes[i])) {
			chosen[i] = true;
			return 0;
		}
	}
	return error_usage(err, "invalid status '%s'; give successful, failed or unfinished", word);
}

static int read_bits(const char *text, choose_fn *choose, u64 *bits, struct error *err)
{
	bool chosen[64] = { 0 };
	int failed = read_set(text, choose, chosen, COUNT_OF(chosen), err);

	*bits = 0;
	for (size_t i = 0; i < COUNT_OF(chosen); i++)
		*bits |= (u64)chosen[i] << i;
	return failed;
}

static int read_one(struct qualifiers *qualifiers, const char *kind, const char *set, struct error *err)
{
	u64 outcomes;

	if (!strcmp(kind, "trace") || !strcmp(kind, "t"))
		return read_calls(qualifiers, set, err);
	if (!strcmp(kind, "signal") || !strcmp(kind, "signals") || !strcmp(kind, "s"))
		return read_bits(set, choose_signal, &qualifiers->signals, err);
	if (!strcmp(kind, "inject") || !strcmp(kind, "fault"))
		return error_usage(err, "%s= needs the target stopped, which ktape never does; use strace",
				   kind);
	if (strcmp(kind, "status") != 0)
		return error_usage(err, "-e takes trace=, signal= and status=, but not %s=", kind);
	int failed = read_bits(set, choose_outcome, &outcomes, err);

	qualifiers->outcomes = outcomes & OUTCOME_ANY;
	return failed;
}

int qualifiers_read(struct qualifiers *qualifiers, const struct options *options, struct error *err)
{
	static const char *const long_forms[] = { "trace", "signal", "status", "inject", "fault" };
	int failed = 0;

	*qualifiers = (struct qualifiers){ .signals = UINT64_MAX, .outcomes = OUTCOME_ANY };
	buffer_add_text(&qualifiers->selectors, "syscall,");
	for (size_t i = 0; !failed && i < options->given.count; i++) {
		const char *name = options->given.items[i].name, *value = options->given.items[i].value;
		size_t kind_sz = strspn(value, "abcdefghijklmnopqrstuvwxyz-_");

		for (size_t j = 0; j < COUNT_OF(long_forms); j++)
			if (!strcmp(name, long_forms[j]))
				failed = read_one(qualifiers, name, value, err);
		if (strcmp(name, "expression") != 0)
			continue;
		char *kind = memory_format("%.*s", (int)kind_sz, value);

		failed = value[kind_sz] == '=' ? read_one(qualifiers, kind, value + kind_sz + 1, err)
					       : read_calls(qualifiers, value, err);
		free(kind);
	}
	return failed;
}
