/* The start of every sink that writes a line for each event. */
#pragma once

#include "base/stream.h"
#include "model/sink.h"

struct lines {
	struct sink sink;
	struct stream stream;
	const struct trace_info *info;
};

/* Sets members that flush at each tick and at the end. `fd` stays the caller's. */
void lines_init(struct lines *lines, int fd, const char *name,
		int (*event)(struct sink *, const struct event *, struct error *));
int lines_flush(struct sink *sink, struct error *err);
void lines_free(struct sink *sink);
