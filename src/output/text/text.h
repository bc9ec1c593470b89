/* Events as lines in perf trace's format. */
#pragma once

#include "model/sink.h"
#include "output/values.h"

struct text_options {
	bool full_time; /* the clock's reading, not the time since the start */
	bool verbose;
	bool colour;
};

/* What follows an event's name: "(fd: 3, count: 8) = 8". */
void text_add_call(struct buffer *out, const struct value_style *style, const struct event *event);
struct sink *text_new(int fd, const char *name, const struct text_options *options);
