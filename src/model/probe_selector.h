/* The parts of usdt:PATH:PROVIDER:NAME(FIELDS), uprobe:PATH:FUNC(FIELDS) and kprobe:FUNC(FIELDS). */
#pragma once

#include "base/base.h"

enum probe_kind {
	PROBE_USDT,
	PROBE_UPROBE,
	PROBE_KPROBE,
	PROBE_KIND_COUNT
};

extern const char *const probe_groups[PROBE_KIND_COUNT];

struct probe_selector {
	enum probe_kind kind;
	const char *text;   /* the whole, as it was given */
	char *path;	    /* NULL for the target's own files */
	char *name;	    /* a glob over what follows the group in an event's name */
	char *parameters;   /* the "(int) const" that picks one overload of a C++ function, or NULL */
	const char *fields; /* the opening parenthesis in `text`, or NULL */
};

/* False, with nothing to free, for a selector of any other kind. `text` must outlive the result. */
bool probe_selector_parse(struct probe_selector *selector, const char *text);
void probe_selector_free(struct probe_selector *selector);
/* `name` is PROVIDER:NAME or a function. */
bool probe_selector_matches(const struct probe_selector *selector, const char *name);
