/* The options that filter events by an expression: --where, and its shorthands --duration and --failure. */
#pragma once

#include "cli/options.h"
#include "model/query/matcher.h"

#define WHERE_OPTION \
	{ \
		"where", 0, "EXPRESSION", "only events that match, as in 'ret < 0 && filename ~ \"/etc/*\"'" \
	}

/* Starts out zeroed. */
struct where {
	struct expression expression;
	struct matcher *matcher; /* NULL if there is no condition */
};

/* Adds the options' conditions to any that the expression has, and makes the matcher. */
int where_read(struct where *where, const struct options *options, struct error *err);
/* Adds the condition that a span took longer. */
int where_add_duration(struct where *where, u64 longer_than_ns, struct error *err);
void where_free(struct where *where);
