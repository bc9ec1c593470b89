#include "ptrace/injection_spec.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/quantity.h"
#include "model/codes.h"
#include "model/uapi_names.h"
#include "syscall/decode/classes.h"
#include "syscall/row_index.h"

#define COUNT_MAX 65535
#define DELAY_MAX_NS (1e6L * NS_PER_S)

/* Reads on from `*text`. 0 if there is no number from 1 to `max`. */
static u32 take_number(const char **text, u32 max)
{
	char *end;

	if (!isdigit((u8) * *text))
		return 0;
	u64 number = strtoull(*text, &end, 10);

	*text = end;
	return number <= max ? (u32)number : 0;
}

static u32 errno_named(const char *text)
{
	struct buffer name = { 0 };
	const char *rest = text;
	u32 found = take_number(&rest, ERRNO_MAX);

	found = *rest ? 0 : found;
	for (u32 error = 1; !found && error <= ERRNO_MAX; error++) {
		name.size = 0;
		errno_format(&name, error);
		found = strcasecmp(buffer_text(&name), text) ? 0 : error;
	}
	buffer_free(&name);
	return found;
}

/* FIRST[..LAST][+[STEP]] */
static bool read_when(struct injection *rule, const char *text)
{
	bool has_last = false;

	rule->last = rule->first = take_number(&text, COUNT_MAX);
	if (!strncmp(text, "..", 2)) {
		text += 2;
		rule->last = take_number(&text, COUNT_MAX);
		has_last = true;
	}
	if (!rule->first || rule->last < rule->first)
		return false;
	if (*text == '+') {
		text++;
		rule->step = *text ? take_number(&text, COUNT_MAX) : 1;
		rule->last = has_last ? rule->last : 0;
	}
	return rule->step && !*text;
}

static bool read_delay(u64 *delay_ns, const char *text)
{
	long double ns;

	if (!quantity_time(text, NS_PER_US, &ns) || ns > DELAY_MAX_NS)
		return false;
	*delay_ns = MAX((u64)ns, 1);
	return true;
}

static bool read_result(struct injection *rule, const char *text)
{
	char *end;

	errno = 0;
	rule->result = (s64)strtoull(text, &end, 0);
	return end != text && !*end && !errno;
}

/* It must have no effects. */
static bool read_substitute(struct injection *rule, const char *name)
{
	struct row_index rows = { 0 };
	const struct row *row = row_index_find(&rows, name, 0);

	row_index_free(&rows);
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++)
		rule->substitute[abi] = call_number(name, abi);
	return row && (row->classes & CLASS_PURE);
}

/* @argN=HEX,... */
static bool read_pokes(struct buffer pokes[CALL_ARG_COUNT], const char *text)
{
	do {
		if (strncmp(text, "@arg", strlen("@arg")) != 0)
			return false;
		text += strlen("@arg");
		u32 arg = take_number(&text, CALL_ARG_COUNT);

		if (!arg || *text++ != '=' || pokes[arg - 1].size)
			return false;
		for (; isxdigit((u8)text[0]) && isxdigit((u8)text[1]); text += 2) {
			char digits[] = { text[0], text[1], '\0' };

			buffer_add_char(&pokes[arg - 1], (char)strtoul(digits, NULL, 16));
		}
		if (!pokes[arg - 1].size)
			return false;
	} while (*text++ == ',');
	return !text[-1];
}

static bool does_anything(const struct injection *rule)
{
	for (size_t arg = 0; arg < CALL_ARG_COUNT; arg++)
		if (rule->entry_pokes[arg].size || rule->exit_pokes[arg].size)
			return true;
	return rule->replaces_result || rule->signal || rule->entry_delay_ns || rule->exit_delay_ns;
}

static int read_action(struct injection *rule, const char *name, const char *value, bool is_fault,
		       struct error *err)
{
	bool is_error = !strcmp(name, "error"), good;

	if (is_fault && !is_error && strcmp(name, "when") != 0)
		return error_usage(err, "fault= takes error= and when=, but not %s=; use inject=", name);
	if (is_error || !strcmp(name, "retval")) {
		if (rule->replaces_result)
			return error_usage(err, "give only one error= or retval=");
		rule->replaces_result = true;
		good = is_error ? (rule->result = -(s64)errno_named(value)) != 0 : read_result(rule, value);
	} else if (!strcmp(name, "signal")) {
		if (rule->signal)
			return error_usage(err, "give only one signal=");
		good = (rule->signal = signal_named(value));
	} else if (!strcmp(name, "syscall")) {
		good = read_substitute(rule, value);
	} else if (!strcmp(name, "poke_enter")) {
		good = read_pokes(rule->entry_pokes, value);
	} else if (!strcmp(name, "poke_exit")) {
		good = read_pokes(rule->exit_pokes, value);
	} else if (!strcmp(name, "delay_enter")) {
		good = read_delay(&rule->entry_delay_ns, value);
	} else if (!strcmp(name, "delay_exit")) {
		good = read_delay(&rule->exit_delay_ns, value);
	} else if (!strcmp(name, "when")) {
		rule->step = 1;
		good = read_when(rule, value);
	} else {
		return error_usage(
			err,
			"inject= takes error=, retval=, signal=, syscall=, delay_enter=, delay_exit=, "
			"poke_enter=, poke_exit= and when=, but not %s=",
			name);
	}
	if (!good)
		return error_usage(err,
				   "invalid %s '%s'; write as in error=ENOSPC, retval=0, signal=SIGTERM, "
				   "syscall=getpid, delay_exit=20ms, poke_exit=@arg2=00ff or when=2..9+3",
				   name, value);
	return 0;
}

int injections_add(struct injections *injections, const struct call_set *calls, const char *actions,
		   bool is_fault, struct error *err)
{
	array_push(&injections->rules, (struct injection){ .substitute = { -1, -1 }, .first = 1, .step = 1 });
	struct injection *rule = &injections->rules.items[injections->rules.count - 1];
	char *copy = memory_format("%s", actions), *rest = copy;
	int failed = 0;

	for (char *value; !failed && (value = strtok_r(rest, ":", &rest));) {
		const char *name = strsep(&value, "=");

		failed = read_action(rule, name, value ?: "", is_fault, err);
	}
	free(copy);
	if (failed)
		return -1;
	if (is_fault && !rule->replaces_result) {
		rule->replaces_result = true;
		rule->result = -ENOSYS;
	}
	if (!does_anything(rule))
		return error_usage(err, "inject= needs something to do, as in inject=openat:error=ENOENT");
	for (size_t i = 0; i < call_set_size(); i++)
		if (calls->chosen[i])
			map_put_number(
				&injections->rule_of_call,
				injection_key(i >= native_call_names.count, (u32)call_set_name(i)->value),
				injections->rules.count);
	return 0;
}
