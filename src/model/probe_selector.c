#include "model/probe_selector.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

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

/* Tells (n=arg0) from the (int) that picks one overload of a C++ function. */
static bool names_fields(const char *group)
{
	for (const char *at = group; (at = strstr(at, "arg")); at++)
		if (isdigit((u8)at[3]))
			return true;
	return strchr(group, '=') || strstr(group, "retval");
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

static char *copy(const char *start, const char *end)
{
	return memory_format("%.*s", (int)(end - start), start);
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

bool probe_selector_parse(struct probe_selector *selector, const char *text)
{
	const char *start = strchrnul(text, ':'), *end = text + strlen(text);
	enum probe_kind kind = 0;

	while (kind < PROBE_KIND_COUNT && (strlen(probe_groups[kind]) != (size_t)(start - text) ||
					   strncmp(text, probe_groups[kind], (size_t)(start - text)) != 0))
		kind++;
	if (kind == PROBE_KIND_COUNT)
		return false;
	start += *start == ':';
	*selector = (struct probe_selector){ .kind = kind, .text = text, .fields = last_group(start, end) };
	if (selector->fields && kind == PROBE_UPROBE && !names_fields(selector->fields))
		selector->fields = NULL;
	end = selector->fields ? selector->fields : end;
	while (end > start && isspace((u8)end[-1]))
		end--;
	if (start == end)
		selector->name = memory_format("*");
	else if (kind == PROBE_USDT)
		split_usdt(selector, start, end);
	else if (kind == PROBE_UPROBE)
		split_uprobe(selector, start, end);
	else
		selector->name = copy(start, end);
	if (selector->path && (!*selector->path || !strcmp(selector->path, "*"))) {
		free(selector->path);
		selector->path = NULL;
	}
	return true;
}

void probe_selector_free(struct probe_selector *selector)
{
	free(selector->path);
	free(selector->name);
	free(selector->parameters);
}

/* Brackets are common in C++ and Go names, so a name is also taken as it stands. */
bool probe_selector_matches(const struct probe_selector *selector, const char *name)
{
	return !strcmp(selector->name, name) || !fnmatch(selector->name, name, 0);
}
