/* What LTTng calls our events and their fields. */
#pragma once

#include "model/event.h"

enum lttng_source {
	FROM_ARG,
	FROM_COMM,
	FROM_TID,
	FROM_PID,
	FROM_CPU,
	/* The event's thread, or one that an argument names, but 0 for a task outside the target. */
	FROM_TRACED_TID,
	FROM_TRACED_ARG,
	FROM_NOWHERE,	/* LTTng's tools insist on it, and it is not recorded: -1 */
	FROM_DISK_NAME, /* an argument, as the number that the export gives to that name */
};

/* Lists of these end with one that has no name. */
struct lttng_field {
	const char *name;
	enum lttng_source source;
	const char *arg; /* a field of the catalogue's type, as tests/unit/test_catalogue.c checks */
	/* Turns the argument, which is set and may be of any type, into LTTng's number. May be NULL. */
	s64 (*convert)(const struct field *field, const struct value *value);
};

/* Arguments that no field takes as they are follow under their own names. */
struct lttng_event {
	const char *name; /* %s stands for the argument `name` */
	const struct lttng_field *fields;
};

struct lttng_rule {
	const struct event_type *ours;
	struct lttng_event begin, end; /* an instant has only the first */
};

/* NULL where LTTng has no such event. */
const struct lttng_rule *lttng_rule_find(const struct event_type *type);
/* LTTng names a syscall for the kernel's function. */
const char *lttng_syscall_name(const char *name);
/* Tells the tools what a disk's number stands for. Its argument is that of block:io. */
extern const struct lttng_event lttng_disk_event;
