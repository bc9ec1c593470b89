/*
 * The parts of usdt:PATH:PROVIDER:NAME(FIELDS), uprobe:PATH:PLACE(FIELDS) and kprobe:PLACE(FIELDS), and of
 * two of those joined as START..END.
 */
#pragma once

#include "base/base.h"

enum probe_kind {
	PROBE_USDT,
	PROBE_UPROBE,
	PROBE_KPROBE,
	PROBE_KIND_COUNT
};

extern const char *const probe_groups[PROBE_KIND_COUNT];

enum place_kind {
	PLACE_NAMED,  /* a function or a marker */
	PLACE_LINE,   /* FILE:LINE or FUNC:LINE */
	PLACE_OFFSET, /* FUNC+OFFSET */
	PLACE_ADDRESS,
};

struct probe_selector {
	enum probe_kind kind;
	const char *text;	   /* the whole, as it was given */
	char *path;		   /* NULL for the target's own files */
	char *name;		   /* a glob over what follows the group in an event's name */
	char *parameters;	   /* the "(int) const" that picks a C++ overload; NULL or "" for all */
	const char *fields;	   /* the opening parenthesis in `text`, or NULL */
	const char *may_be_fields; /* that of `parameters`, where those could be variables as well as types */

	enum place_kind place;
	char *anchor; /* the FILE or FUNC of a line or an offset, or NULL */
	u64 number;   /* the line, offset or address */

	/* With these the rest is about START. */
	struct probe_selector *end;
	const char *end_problem; /* why the two cannot be joined, or NULL */
};

/* False, with nothing to free, for a selector of any other kind. `text` must outlive the result. */
bool probe_selector_parse(struct probe_selector *selector, const char *text);
void probe_selector_free(struct probe_selector *selector);
/* `name` is what follows the group in an event's name. */
bool probe_selector_matches(const struct probe_selector *selector, const char *name);
bool probe_selector_is_glob(const struct probe_selector *selector);
/* Whether the function of that symbol is the overload that the selector picks, if it picks one. */
bool probe_has_parameters(const struct probe_selector *selector, const char *mangled);
/*
 * Whether `wanted` is this function's name, but for any ABI tags and template arguments that it leaves out.
 */
bool function_name_fits(const char *wanted, const char *name);
/* The name of the span between two events, to be freed. */
char *probe_pair_name(const char *start, const char *end);
