/* Events as lines in perf trace's format. */
#pragma once

#include "model/sink.h"

struct text_options {
	bool full_time; /* the clock's reading, not the time since the start */
	bool verbose;
	bool colour;
};

struct sink *text_new(int fd, const char *name, const struct text_options *options);
