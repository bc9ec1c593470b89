/* What a table of `ktape sql` is made from. */
#pragma once

#include "model/sink.h"

/* Gives any number of passes over one trace, side by side. An implementation starts with this structure. */
struct event_passes {
	void *(*open)(struct event_passes *passes, const struct trace_info **info, struct error *err);
	/* 1 with an event that lasts until the next call, 0 at the end. */
	int (*next)(void *pass, struct event *event, struct error *err);
	void (*close)(void *pass);
};

/* Lists of these end with one that has no name. */
struct sql_column {
	const char *name, *type;
	int id; /* for the table's `cell` */
};
