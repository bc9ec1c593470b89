/* The lists that -e takes, and which events they choose. docs/events.md has the grammar. */
#pragma once

#include "base/error.h"
#include "model/schema.h"

struct selector {
	char *text; /* without its ! */
	bool exclude;
	bool optional; /* one of a command's defaults: it need not match anything */
	bool matched;  /* some real event has answered to it */
};

/* Starts out zeroed. Later selectors overrule earlier ones. */
struct selection {
	ARRAY(struct selector) selectors;
};

int selection_add(struct selection *selection, const char *list, struct error *err);
/* Puts `list` in front if nothing was added, or if the first selector only excludes. */
void selection_default(struct selection *selection, const char *list);
/* Whether "group:event" is chosen. Marks the selectors that match it. */
bool selection_wants(struct selection *selection, const char *event_name);
/* The first of the user's selectors that has matched nothing, or NULL. */
const struct selector *selection_unmatched(const struct selection *selection);
/* Whether the selector is `group`, or starts with that and a colon. */
bool selector_names_group(const char *selector, const char *group);
/* Whether any of them does. */
bool selection_names_group(const struct selection *selection, const char *group);
void selection_free(struct selection *selection);

bool selector_matches(const char *text, const char *event_name);
/* Whether a bare word means a group rather than a syscall. */
bool selector_is_group(const char *text);
