/* A name in an expression or a count, such as `dur` or `how.flags`, bound to one type of event. */
#pragma once

#include "base/nearest.h"
#include "model/event.h"

#define TERM_STEPS_MAX 8
#define TERM_EVERY UINT32_MAX /* a step into each element of an array */

enum term_root {
	TERM_NONE, /* the type has no such thing */
	TERM_ARGS,
	TERM_EVENT,
	TERM_PID,
	TERM_TID,
	TERM_COMM,
	TERM_CPU,
	TERM_DUR,
	TERM_RET,
	TERM_ERRNO,
	TERM_UNFINISHED,
	TERM_ANY_PATH, /* each path and descriptor that a call is given */
};

struct event_term {
	enum term_root root;
	const struct field *field; /* of the value that it leads to */
	const struct names *names; /* for that value's numbers, or NULL */
	bool only_on_success;	   /* a result that a failed call lacks */
	u32 step_count;
	u32 steps[TERM_STEPS_MAX]; /* indexes of members and elements; for TERM_ARGS, a field's first */
};

/* Returns whether to stop. */
typedef bool term_value_fn(void *context, const struct value *value);

struct event_term term_bind(const struct event_type *type, const char *name);
/* Makes a term that leads to an array lead to each of its elements. */
void term_enter_arrays(struct event_term *term);
bool term_has_many_values(const struct event_term *term);
bool term_is_signed(const struct event_term *term);
bool term_is_time(const struct event_term *term);
/* Whether its values are whole numbers. */
bool term_is_integer(const struct event_term *term);

/*
 * Visits each value that the term has in the event, until told to stop. One that is unreadable stands for any
 * that could not be reached, as in an array that was cut. As in JSON, a failed call's `ret` is -1.
 */
void term_visit(const struct event_term *term, const struct event *event, term_value_fn *visit,
		void *context);
/* The first of them, or one that is absent. */
struct value term_value(const struct event_term *term, const struct event *event);

/* Offers each name that the type has. */
void term_offer_names(const struct event_type *type, struct nearest *nearest);
