#include "model/selector.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "model/probe_selector.h"

#include "model/tags.h"

bool selector_is_group(const char *text)
{
	return catalogue_group_named(text, strlen(text)) || !strcmp(text, "kernel");
}

bool selector_matches(const char *text, const char *event_name)
{
	struct probe_selector probe;

	/* An event's name holds no path and no fields, yet what recorded it should also find it. */
	if (probe_selector_parse(&probe, text)) {
		const char *rest = event_name_in_group(event_name, probe_groups[probe.kind]);
		bool matches = rest && probe_selector_matches(&probe, rest);

		probe_selector_free(&probe);
		return matches;
	}
	if (!strcmp(text, "kernel")) {
		const struct event_group *group = catalogue_group_of(event_name);

		return group && group->in_kernel;
	}
	if (selector_is_group(text))
		return event_name_in_group(event_name, text);
	if (!strcmp(text, event_name))
		return true;
	if (strchr(text, ':'))
		return !fnmatch(text, event_name, 0);
	const char *call = event_name_in_group(event_name, "syscall");

	return call && !fnmatch(text, call, 0);
}

static bool ends_in_operator(const char *start, const char *end)
{
	size_t size = strlen("operator");

	end -= end > start && end[-1] == '<';
	return (size_t)(end - start) >= size && !strncmp(end - size, "operator", size);
}

/* The comma or NUL that ends the selector at `at`; NULL if its parentheses do not pair up. */
static const char *selector_end(const char *at)
{
	const char *start = at;
	int depth = 0, templates = 0;

	for (; *at && (depth || templates || *at != ',') && depth >= 0; at++) {
		depth += (*at == '(') - (*at == ')');
		/* The commas of a C++ function's <int, char> part nothing either. */
		if (*at == '<' && !depth && !ends_in_operator(start, at) && strchr(at, '>'))
			templates++;
		else if (*at == '>' && !depth && templates)
			templates--;
	}
	return depth ? NULL : at;
}

static const char *skip_space(const char *at)
{
	while (isspace((u8)*at))
		at++;
	return at;
}

int selection_add(struct selection *selection, const char *list, struct error *err)
{
	size_t count_before = selection->selectors.count;
	/* As in perf trace and strace, a ! in front of a list holds for all of it. */
	bool exclude_all = *skip_space(list) == '!';

	for (const char *at = list, *end; *(at = skip_space(at)); at = *end ? end + 1 : end) {
		bool exclude = *at == '!';

		at = skip_space(at + exclude);
		end = selector_end(at);
		if (!end)
			return error_usage(err, "the parentheses in '%s' do not pair up", list);
		int size = (int)(end - at);

		while (size && isspace((u8)at[size - 1]))
			size--;
		if (size)
			array_push(&selection->selectors,
				   (struct selector){ .text = memory_format("%.*s", size, at),
						      .exclude = exclude || exclude_all });
	}
	if (selection->selectors.count == count_before)
		return error_usage(err, "'%s' names no event; give a list such as -e openat,close", list);
	return 0;
}

void selection_default(struct selection *selection, const char *list)
{
	struct selection merged = { 0 };
	struct error never;

	if (selection->selectors.count && !selection->selectors.items[0].exclude)
		return;
	selection_add(&merged, list, &never);
	for (size_t i = 0; i < merged.selectors.count; i++)
		merged.selectors.items[i].optional = true;
	for (size_t i = 0; i < selection->selectors.count; i++)
		array_push(&merged.selectors, selection->selectors.items[i]);
	free(selection->selectors.items);
	*selection = merged;
}

bool selection_wants(struct selection *selection, const char *event_name)
{
	bool wanted = false;

	for (size_t i = 0; i < selection->selectors.count; i++) {
		struct selector *selector = &selection->selectors.items[i];

		if (selector_matches(selector->text, event_name)) {
			selector->matched = true;
			wanted = !selector->exclude;
		}
	}
	return wanted;
}

const struct selector *selection_unmatched(const struct selection *selection)
{
	for (size_t i = 0; i < selection->selectors.count; i++)
		if (!selection->selectors.items[i].matched && !selection->selectors.items[i].optional)
			return &selection->selectors.items[i];
	return NULL;
}

bool selector_names_group(const char *selector, const char *group)
{
	return !strcmp(selector, group) || event_name_in_group(selector, group);
}

bool selection_names_group(const struct selection *selection, const char *group)
{
	for (size_t i = 0; i < selection->selectors.count; i++)
		if (selector_names_group(selection->selectors.items[i].text, group))
			return true;
	return false;
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->selectors.count; i++)
		free(selection->selectors.items[i].text);
	free(selection->selectors.items);
	*selection = (struct selection){ 0 };
}
