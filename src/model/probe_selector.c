#include "model/probe_selector.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define ABI_TAG "[abi:"

const char *const probe_groups[PROBE_KIND_COUNT] = { "usdt", "uprobe", "kprobe" };

/* The parenthesis that the one just before `end` closes, or NULL. */
static const char *last_group(const char *start, const char *end)
{
	int depth = 0;

	if (end == start || end[-1] != ')')
		return NULL;
	while (end-- > start) {
		depth += (*end == ')') - (*end == '(');
		if (!depth)
			return end;
	}
	return NULL;
}

static char *copy(const char *start, const char *end)
{
	return memory_format("%.*s", (int)(end - start), start);
}

enum group_kind {
	GROUP_TYPES, /* the (int) that picks one overload of a C++ function */
	GROUP_FIELDS,
	GROUP_EITHER, /* (x) */
};

static bool has_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++)
		if (strchr("(, ", at[-1]) && strchr("), *&", at[strlen(word)]))
			return true;
	return false;
}

static enum group_kind kind_of_group(const char *group)
{
	static const char *const of_fields[] = { "=", "retval", "->", "+", "%" };
	static const char *const of_types[] = { "<", "...", "*)", "&)", "*,", "&," };
	static const char *const types[] = { "void", "bool",  "char",	"short", "int",
					     "long", "float", "double", "const", "unsigned" };

	for (const char *at = group; (at = strstr(at, "arg")); at++)
		if (isdigit((u8)at[3]))
			return GROUP_FIELDS;
	for (size_t i = 0; i < COUNT_OF(of_fields); i++)
		if (strstr(group, of_fields[i]))
			return GROUP_FIELDS;
	for (size_t i = 0; i < COUNT_OF(of_types); i++)
		if (strstr(group, of_types[i]))
			return GROUP_TYPES;
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (has_word(group, types[i]))
			return GROUP_TYPES;
	return strpbrk(group + 1, "(.[") ? GROUP_FIELDS : GROUP_EITHER;
}

/* The last colon that parts a selector: not half of C++'s ::, nor that of [abi:cxx11]. */
static const char *last_colon(const char *start, const char *end, bool in_cxx)
{
	int depth = 0;

	for (const char *at = end; at-- > start;) {
		depth += (*at == ']') - (*at == '[');
		if (*at == ':' && depth <= 0 && !(in_cxx && (at[1] == ':' || (at > start && at[-1] == ':'))))
			return at;
	}
	return NULL;
}

static bool is_library(const char *start, const char *end)
{
	size_t size = (size_t)(end - start);

	return memmem(start, size, ".so.", 4) || (size > 3 && !memcmp(end - 3, ".so", 3));
}

static void split_usdt(struct probe_selector *selector, const char *start, const char *end)
{
	const char *second = last_colon(start, end, false);
	const char *first = second ? last_colon(start, second, false) : NULL;

	if (first) {
		selector->path = copy(start, first);
		selector->name = copy(first + 1, end);
	} else if (!second) {
		selector->path = copy(start, end);
		selector->name = memory_format("*");
	} else if (memchr(start, '/', (size_t)(second - start)) || is_library(start, second)) {
		selector->path = copy(start, second);
		selector->name = memory_format("*%.*s", (int)(end - second), second);
	} else {
		selector->name = copy(start, end);
	}
}

/* Go's main.(*T).Method has none, and those of operator() are a part of its name. */
static const char *parameters_of(const char *start, const char *end)
{
	const char *close = memrchr(start, ')', (size_t)(end - start));
	const char *open =
		close && (close + 1 == end || close[1] == ' ') ? last_group(start, close + 1) : NULL;
	size_t size = strlen("operator");

	if (!open || ((size_t)(open - start) >= size && !strncmp(open - size, "operator", size)))
		return end;
	return open;
}

static bool read_number(const char *start, const char *end, bool may_be_hex, u64 *number)
{
	char *digits = copy(start, end), *rest;

	errno = 0;
	*number = strtoull(digits, &rest, may_be_hex && !strncmp(digits, "0x", 2) ? 16 : 10);
	bool is_number = isdigit((u8)*digits) && !*rest && !errno;

	free(digits);
	return is_number;
}

/* Returns where the FILE or FUNC ends. */
static const char *take_place(struct probe_selector *selector, const char *start, const char *end)
{
	const char *colon = last_colon(start, end, true), *last = colon ? colon + 1 : start;
	const char *plus = memrchr(last, '+', (size_t)(end - last));

	if (colon && colon > start && read_number(last, end, false, &selector->number)) {
		selector->place = PLACE_LINE;
		return colon;
	}
	if (plus && plus > last && read_number(plus + 1, end, true, &selector->number)) {
		selector->place = PLACE_OFFSET;
		return plus;
	}
	if (!strncmp(last, "0x", 2) && read_number(last, end, true, &selector->number))
		selector->place = PLACE_ADDRESS;
	return end;
}

static void split_place(struct probe_selector *selector, const char *start, const char *anchor_end,
			const char *end)
{
	const char *colon = selector->kind == PROBE_UPROBE ? last_colon(start, anchor_end, true) : NULL;

	if (colon) {
		selector->path = copy(start, colon);
		start = colon + 1;
	}
	selector->name = copy(start, end);
	if (selector->place != PLACE_ADDRESS)
		selector->anchor = copy(start, anchor_end);
}

static void split_uprobe(struct probe_selector *selector, const char *start, const char *end)
{
	const char *parameters = parameters_of(start, end);

	if (parameters != end)
		selector->parameters = copy(parameters, end);
	end = parameters;
	const char *colon = last_colon(start, end, true);

	if (colon) {
		selector->path = copy(start, colon);
		selector->name = copy(colon + 1, end);
	} else if (*start == '/' || *start == '.' || is_library(start, end)) {
		selector->path = copy(start, end);
		selector->name = memory_format("*");
	} else {
		selector->name = copy(start, end);
	}
}

/* Steps over "uprobe:" or its like. PROBE_KIND_COUNT if that is not there. */
static enum probe_kind take_kind(const char **text)
{
	size_t size = strcspn(*text, ":");

	for (enum probe_kind kind = 0; kind < PROBE_KIND_COUNT; kind++) {
		if (strlen(probe_groups[kind]) == size && !strncmp(*text, probe_groups[kind], size)) {
			*text += size + ((*text)[size] == ':');
			return kind;
		}
	}
	return PROBE_KIND_COUNT;
}

static const char *trim_end(const char *start, const char *end)
{
	while (end > start && isspace((u8)end[-1]))
		end--;
	return end;
}

/* A function's last group may be its parameters. */
static void take_fields(struct probe_selector *selector, const char *start, const char *group,
			const char *end)
{
	char *text = copy(group, end);
	enum group_kind kind = kind_of_group(text);
	bool follows_parameters = parameters_of(start, group) != group;

	if (selector->kind != PROBE_UPROBE || selector->place || kind == GROUP_FIELDS ||
	    (kind == GROUP_EITHER && follows_parameters))
		selector->fields = group;
	else if (kind == GROUP_EITHER)
		selector->may_be_fields = group;
	free(text);
}

/* `selector` has its kind and text. */
static void split(struct probe_selector *selector, const char *start, const char *end)
{
	const char *group = last_group(start, end), *name_end = trim_end(start, group ? group : end);
	const char *anchor_end = selector->kind == PROBE_USDT ? NULL : take_place(selector, start, name_end);

	if (group)
		take_fields(selector, start, group, end);
	end = selector->fields ? name_end : trim_end(start, end);
	if (start == end)
		selector->name = memory_format("*");
	else if (selector->kind == PROBE_USDT)
		split_usdt(selector, start, end);
	else if (selector->place)
		split_place(selector, start, anchor_end, end);
	else if (selector->kind == PROBE_UPROBE)
		split_uprobe(selector, start, end);
	else
		selector->name = copy(start, end);
	if (!selector->parameters)
		selector->may_be_fields = NULL;
	if (selector->path && (!*selector->path || !strcmp(selector->path, "*"))) {
		free(selector->path);
		selector->path = NULL;
	}
}

/* Rust's mangled names and some that Go makes up have two dots too. */
static bool is_in_symbol(const char *start, const char *dots)
{
	const char *colon = memrchr(start, ':', (size_t)(dots - start)), *name = colon ? colon + 1 : start;

	return (!strncmp(name, "_ZN", 3) && memchr(name, '$', (size_t)(dots - name))) ||
	       !strncmp(name, "type..", strlen("type..")) ||
	       (dots - name > 5 && !strncmp(dots - 5, ".glob", 5));
}

/* The two dots of START..END, or NULL. */
static const char *find_dots(const char *start)
{
	int depth = 0;

	for (const char *at = start; *at; at++) {
		depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
		if (!depth && at > start && at[0] == '.' && at[1] == '.' && !strchr("./:", at[-1]) &&
		    at[2] != '.' && at[2] != '/' && !is_in_symbol(start, at))
			return at;
	}
	return NULL;
}

/* END takes from START what it leaves out: the file, and the provider, source file or function. */
static void inherit(struct probe_selector *end, const struct probe_selector *start, const char *text)
{
	const char *colon = strrchr(start->name, ':');
	char *name = NULL;

	if (end->kind == PROBE_USDT && end->path && !strcmp(end->name, "*") && !strchr(text, ':')) {
		name = start->kind == PROBE_USDT && colon
			       ? memory_format("%.*s:%s", (int)(colon - start->name), start->name, end->path)
			       : memory_format("*:%s", end->path);
		free(end->path);
		end->path = NULL;
	} else if (end->kind != PROBE_USDT && !end->path && !end->place && strchr(DIGITS "+", *end->name)) {
		bool is_offset = *end->name == '+';

		name = memory_format("%s%s%s", start->anchor ?: start->name, is_offset ? "" : ":", end->name);
		const char *anchor_end = take_place(end, name, name + strlen(name));

		end->anchor = copy(name, anchor_end);
		end->fields = end->fields ?: end->may_be_fields;
		end->may_be_fields = NULL;
	}
	if (name) {
		free(end->name);
		end->name = name;
	}
	if (!end->path && start->path)
		end->path = memory_format("%s", start->path);
}

static void split_end(struct probe_selector *selector, const char *text)
{
	struct probe_selector *end = selector->end = NEW(struct probe_selector);
	const char *start = text + strspn(text, " "), *after_kind = start;
	enum probe_kind kind = strchr(start, ':') ? take_kind(&after_kind) : PROBE_KIND_COUNT;
	char *name = copy(after_kind, strchrnul(after_kind, '('));

	*end = (struct probe_selector){ .kind = kind == PROBE_KIND_COUNT ? selector->kind : kind,
					.text = selector->text };
	split(end, after_kind, after_kind + strlen(after_kind));
	inherit(end, selector, name);
	if (!*name)
		selector->end_problem = "START..END needs an end";
	else if (find_dots(after_kind))
		selector->end_problem = "START..END joins only two probes";
	else if ((end->kind == PROBE_KPROBE) != (selector->kind == PROBE_KPROBE))
		selector->end_problem = "START..END cannot join a probe in the kernel to one in a program";
	free(name);
}

bool probe_selector_parse(struct probe_selector *selector, const char *text)
{
	const char *start = text;
	enum probe_kind kind = take_kind(&start);

	if (kind == PROBE_KIND_COUNT)
		return false;
	const char *dots = find_dots(start);

	*selector = (struct probe_selector){ .kind = kind, .text = text };
	split(selector, start, dots ? trim_end(start, dots) : start + strlen(start));
	if (dots)
		split_end(selector, dots + 2);
	return true;
}

void probe_selector_free(struct probe_selector *selector)
{
	if (selector->end)
		probe_selector_free(selector->end);
	free(selector->end);
	free(selector->path);
	free(selector->name);
	free(selector->parameters);
	free(selector->anchor);
}

/* The star of Go's main.(*T).Method is none. */
bool probe_selector_is_glob(const struct probe_selector *selector)
{
	for (const char *at = selector->name; (at = strpbrk(at, "*?[")); at++)
		if (*at == '[' ? strncmp(at, ABI_TAG, strlen(ABI_TAG)) != 0 && at[1] != ']'
			       : at == selector->name || at[-1] != '(')
			return true;
	return false;
}

bool probe_has_parameters(const struct probe_selector *selector, const char *mangled)
{
	const char *parameters = selector->parameters;

	if (!parameters || !*parameters)
		return true;
	char *full = cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI);
	const char *have = full ? full + strlen(full) : NULL, *want = parameters + strlen(parameters);
	/* C has no overloads to choose from. */
	bool same = full || !strcmp(parameters, "()");

	while (same && full && want-- > parameters) {
		while (have > full && have[-1] == ' ')
			have--;
		same = *want == ' ' || (have > full && *--have == *want);
	}
	free(full);
	return same;
}

/* What follows the ABI tag or the template arguments at `at`; `at` itself if there are none. */
static const char *skip_decoration(const char *name, const char *at)
{
	size_t size = strlen("operator");
	const char *word_end = at > name && at[-1] == '<' ? at - 1 : at;
	const char *open = at[0] == ' ' ? at + 1 : at;
	int depth = 0;

	if (!strncmp(at, ABI_TAG, strlen(ABI_TAG)) && strchr(at, ']'))
		return strchr(at, ']') + 1;
	if (*open != '<' || at == name ||
	    (open == at && (size_t)(word_end - name) >= size && !strncmp(word_end - size, "operator", size)))
		return at;
	for (const char *end = open; *end; end++)
		if (!(depth += (*end == '<') - (*end == '>' && end[-1] != '-')))
			return end + 1;
	return at;
}

bool function_name_fits(const char *wanted, const char *name)
{
	for (const char *at = name, *behind; *at || *wanted;) {
		if (*at == *wanted) {
			at++;
			wanted++;
		} else if ((behind = skip_decoration(name, at)) != at) {
			at = behind;
		} else {
			return false;
		}
	}
	return true;
}

static bool glob_fits_undecorated(const char *glob, const char *name)
{
	char *plain = memory_format("%s", name), *to = plain;

	for (const char *at = name, *behind; *at; at = behind) {
		if ((behind = skip_decoration(name, at)) == at)
			*to++ = *behind++;
	}
	*to = '\0';
	bool fits = !fnmatch(glob, plain, 0);

	free(plain);
	return fits;
}

/* Brackets are common in C++ and Go names, so a name is also taken as it stands. */
static bool name_matches(const char *wanted, const char *name)
{
	if (function_name_fits(wanted, name) || !fnmatch(wanted, name, 0))
		return true;
	return strpbrk(name, "<[") && strpbrk(wanted, "*?") && glob_fits_undecorated(wanted, name);
}

bool probe_selector_matches(const struct probe_selector *selector, const char *name)
{
	if (!selector->end)
		return name_matches(selector->name, name);
	char *text = memory_format("%s:%s", probe_groups[selector->kind], name);
	struct probe_selector span = { 0 };

	probe_selector_parse(&span, text);
	bool matches = span.end && span.end->kind == selector->end->kind &&
		       name_matches(selector->name, span.name) &&
		       name_matches(selector->end->name, span.end->name);

	probe_selector_free(&span);
	free(text);
	return matches;
}

/* As short as inherit() allows. */
char *probe_pair_name(const char *start, const char *end)
{
	const char *colon = strrchr(start, ':'), *start_name = start, *end_name = end;
	size_t shared_sz = (size_t)(colon + 1 - start);
	enum probe_kind kind = take_kind(&start_name);

	if (kind != take_kind(&end_name))
		end_name = end;
	else if (!strncmp(start, end, shared_sz) && (kind == PROBE_USDT || isdigit((u8)colon[1])) &&
		 (kind == PROBE_USDT || !end[shared_sz + strspn(end + shared_sz, DIGITS)]))
		end_name = end + shared_sz;
	return memory_format("%s..%s", start, end_name);
}
