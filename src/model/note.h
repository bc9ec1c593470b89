/* Something that the reader of a trace should know, such as a missing feature. */
#pragma once

#include "model/event.h"

/* Takes notes on their way into the stream. An implementation starts with this structure. */
struct note_sink {
	void (*add)(struct note_sink *notes, const char *text);
};

void note_add(struct note_sink *notes, const char *format, ...) PRINTF_LIKE(2);
/* The event points to `text`. */
struct event note_event(u64 time_ns, const struct value *text);
