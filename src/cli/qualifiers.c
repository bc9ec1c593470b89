#include "cli/qualifiers.h"

#include <regex.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "model/codes.h"
#include "model/uapi_names.h"
#include "ptrace/injection_spec.h"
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

static int refuse_call(const char *word, struct error *err)
{
	struct nearest nearest = { .wrong = word };
	struct buffer names = { 0 };

	for (size_t i = 0; i < call_set_size(); i++)
		nearest_offer(&nearest, call_set_name(i)->text, call_set_name(i)->text);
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
	for (size_t i = 0; i < call_set_size(); i++) {
		const struct name *call = call_set_name(i);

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
	bool *chosen = memory_new(call_set_size() + 1, sizeof(*chosen));
	int failed = read_set(text, choose_calls, chosen, call_set_size() + 1, err);
	bool by_default = chosen[call_set_size()];

	qualifiers->selectors.size = 0;
	buffer_add_text(&qualifiers->selectors, by_default ? "syscall," : "");
	for (size_t i = 0; i < call_set_size(); i++)
		if (chosen[i] != by_default)
			buffer_printf(&qualifiers->selectors, "%ssyscall:%s,", by_default ? "!" : "",
				      call_set_name(i)->text);
	free(chosen);
	return failed;
}

static int choose_signal(const char *word, bool *chosen, struct error *err)
{
	int number = signal_named(word);

	if (!number)
		return error_usage(err, "invalid signal '%s'; give a name such as SIGCHLD, or a number",
				   word);
	chosen[number - 1] = true;
	return 0;
}

/* `words` has what may be written for each bit, parted by spaces. */
static bool choose_word(const char *word, const char *const *words, bool *chosen)
{
	for (size_t i = 0; words[i]; i++) {
		const char *known = words[i];

		for (size_t size = 0; row_next_name(&known, &size);)
			if (size == strlen(word) && !strncmp(known, word, size))
				return chosen[i] = true;
	}
	return false;
}

static int choose_outcome(const char *word, bool *chosen, struct error *err)
{
	static const char *const words[] = { "successful",  "failed",	"unfinished",
					     "unavailable", "detached", NULL };

	if (choose_word(word, words, chosen))
		return 0;
	return error_usage(err, "invalid status '%s'; give successful, failed or unfinished", word);
}

/* ktape never prints the last kinds, so there is nothing to silence. */
static int choose_quiet(const char *word, bool *chosen, struct error *err)
{
	static const char *const words[] = { "attach", "exit exits", "thread-execve superseded",
					     "path-resolution personality", NULL };

	if (choose_word(word, words, chosen))
		return 0;
	return error_usage(err, "invalid quiet '%s'; give attach, exit, thread-execve or all", word);
}

static int choose_fd_detail(const char *word, bool *chosen, struct error *err)
{
	static const char *const words[] = { "path paths", "socket sockets", "dev", NULL };

	if (choose_word(word, words, chosen))
		return 0;
	return error_usage(err, "invalid decode-fds '%s'; give path, socket, dev or all", word);
}

static int choose_pid_detail(const char *word, bool *chosen, struct error *err)
{
	if (choose_word(word, (const char *const[]){ "comm", NULL }, chosen))
		return 0;
	return error_usage(err, "invalid decode-pids '%s'; give comm", word);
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

static int read_call_set(struct call_set *set, const char *text, bool inverted, struct error *err)
{
	*set = (struct call_set){ 0 };
	if (read_set(text, choose_calls, set->chosen, call_set_size() + 1, err))
		return -1;
	if (inverted)
		call_set_invert(set);
	return 0;
}

static int read_fds(struct fd_choice *choice, const char *text, struct error *err)
{
	size_t negations = strspn(text, "!");
	const char *word = text + negations;

	choice->listed.count = 0;
	choice->inverted = (negations & 1) != !strcmp(word, "all");
	if (!strcmp(word, "all") || !strcmp(word, "none"))
		return 0;
	for (char *end;; word = end + 1) {
		long fd = strtol(word, &end, 10);

		if (end == word || fd < 0 || fd > INT32_MAX || (*end && *end != ','))
			return error_usage(err, "invalid descriptor '%s'; give numbers such as 1,2, or all",
					   word);
		array_push(&choice->listed, (int)fd);
		if (!*end)
			return 0;
	}
}

static int read_injection(struct qualifiers *qualifiers, const char *text, bool is_fault, struct error *err)
{
	size_t set_sz = strcspn(text, ":");
	char *set = memory_format("%.*s", (int)set_sz, text);
	struct call_set calls;
	int failed = read_call_set(&calls, set, false, err)
			     ?: injections_add(&qualifiers->injections, &calls, text + set_sz, is_fault, err);

	free(set);
	return failed;
}

static bool is_one_of(const char *kind, const char *spellings)
{
	bool found = false;

	return choose_word(kind, (const char *const[]){ spellings, NULL }, &found);
}

static int read_one(struct qualifiers *qualifiers, const char *kind, const char *set, struct error *err)
{
	u64 bits;

	if (is_one_of(kind, "trace t"))
		return read_calls(qualifiers, set, err);
	if (is_one_of(kind, "signal signals s"))
		return read_bits(set, choose_signal, &qualifiers->signals, err);
	if (is_one_of(kind, "read reads r"))
		return read_fds(&qualifiers->reads, set, err);
	if (is_one_of(kind, "write writes w"))
		return read_fds(&qualifiers->writes, set, err);
	if (is_one_of(kind, "quiet silent silence q"))
		return read_bits(set, choose_quiet, &qualifiers->quiet, err);
	if (is_one_of(kind, "decode-fds decode-fd"))
		return read_bits(set, choose_fd_detail, &qualifiers->fds, err);
	if (is_one_of(kind, "abbrev a")) {
		qualifiers->has_unabridged = true;
		return read_call_set(&qualifiers->unabridged, set, true, err);
	}
	if (is_one_of(kind, "raw x")) {
		qualifiers->has_depths = true;
		return read_call_set(&qualifiers->depths.raw, set, false, err);
	}
	if (is_one_of(kind, "verbose v")) {
		qualifiers->has_depths = true;
		return read_call_set(&qualifiers->depths.terse, set, true, err);
	}
	if (is_one_of(kind, "decode-pids decode-pid")) {
		int failed = read_bits(set, choose_pid_detail, &bits, err);

		qualifiers->task_names = bits & 1;
		return failed;
	}
	if (!strcmp(kind, "inject") || !strcmp(kind, "fault"))
		return read_injection(qualifiers, set, !strcmp(kind, "fault"), err);
	if (strcmp(kind, "status") != 0)
		return error_usage(
			err,
			"-e takes trace=, signal=, status=, read=, write=, abbrev=, verbose=, raw=, "
			"inject=, fault=, quiet=, decode-fds= and decode-pids=, but not %s=",
			kind);
	int failed = read_bits(set, choose_outcome, &bits, err);

	qualifiers->outcomes = bits & OUTCOME_ANY;
	return failed;
}

static int read_expression(struct qualifiers *qualifiers, const char *text, struct error *err)
{
	size_t kind_sz = strspn(text, "abcdefghijklmnopqrstuvwxyz-_");
	char *kind = memory_format("%.*s", (int)kind_sz, text);
	int failed = text[kind_sz] == '=' ? read_one(qualifiers, kind, text + kind_sz + 1, err)
					  : read_calls(qualifiers, text, err);

	free(kind);
	return failed;
}

/* Each repetition of -q or -y adds to the one before. */
static int read_given(struct qualifiers *qualifiers, const char *name, const char *value, struct error *err)
{
	if (!strcmp(name, "expression"))
		return read_expression(qualifiers, value, err);
	if (!strcmp(name, "no-abbrev"))
		return read_one(qualifiers, "abbrev", "none", err);
	if (!strcmp(name, "quiet") && !*value)
		qualifiers->quiet = (qualifiers->quiet << 1) | QUIET_ATTACH;
	else if (!strcmp(name, "decode-fds") && !*value)
		qualifiers->fds = qualifiers->fds ? FDS_PATH | FDS_SOCKET | FDS_DEVICE : FDS_PATH;
	else if (!strcmp(name, "decode-pids") && !*value)
		qualifiers->task_names = true;
	else if (is_one_of(name, "trace signal status read write abbrev verbose raw quiet silence decode-fds "
				 "decode-pids inject fault"))
		return read_one(qualifiers, name, value, err);
	return 0;
}

int qualifiers_read(struct qualifiers *qualifiers, const struct options *options, struct error *err)
{
	*qualifiers = (struct qualifiers){ .signals = UINT64_MAX, .outcomes = OUTCOME_ANY };
	buffer_add_text(&qualifiers->selectors, "syscall,");
	for (size_t i = 0; i < options->given.count; i++)
		if (read_given(qualifiers, options->given.items[i].name, options->given.items[i].value, err))
			return -1;
	return 0;
}

void qualifiers_free(struct qualifiers *qualifiers)
{
	buffer_free(&qualifiers->selectors);
	injections_free(&qualifiers->injections);
	free(qualifiers->reads.listed.items);
	free(qualifiers->writes.listed.items);
}
