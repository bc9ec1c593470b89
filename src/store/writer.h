/* The sink that writes a recording. */
#pragma once

#include "model/sink.h"

/* A chunk is sealed when it holds this much, or has been open this long. */
#define WRITER_CHUNK_SZ ((size_t)1 << 20)
#define WRITER_CHUNK_NS (800 * NS_PER_MS)
#define WRITER_BOUND_MIN ((u64)64 << 10)

/* At most one of the sizes is set. */
struct writer_bounds {
	u64 ring_sz; /* keep this much of the latest in memory, and write it only when finished */
	u64 file_sz; /* end a file before it grows past this */
	/* Returns the descriptor with which to go on, or -1. */
	int (*next_file)(void *context, struct error *err);
	void *context;
};

/* `fd` stays the caller's; `name` is for messages. */
struct sink *writer_new(int fd, const char *name);
struct sink *writer_new_bounded(int fd, const char *name, const struct writer_bounds *bounds);
/* For a started writer with a ring: writes what that holds as a whole recording, and goes on. */
int writer_snapshot(struct sink *writer, int fd, const char *name, struct error *err);
