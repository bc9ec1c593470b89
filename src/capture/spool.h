/*
 * A bounded queue of batches, for what has left the kernel's rings and is not yet decoded. It is memory, and
 * beyond that a nameless file. Any thread may push, one at a time, and one thread pops.
 */
#pragma once

#include "base/error.h"

/* One allocation: release it with free(). */
struct batch {
	u64 horizon_ns; /* every record up to this time is in this batch, or in an earlier one */
	size_t size;
	char bytes[];
};

/* Its bounds are in proportion to `buffer_sz`, which is --buffer-size or 0. */
struct spool *spool_new(u64 buffer_sz);
void spool_free(struct spool *spool);
/* Whether a batch of this size is to wait. With nothing in memory, it takes any. */
bool spool_is_full(struct spool *spool, size_t size);
/* Takes over `batch`. It never waits for the file: a thread of the spool's own moves batches there. */
void spool_push(struct spool *spool, struct batch *batch);
/* Sets `*batch` to the oldest, or NULL. */
int spool_pop(struct spool *spool, struct batch **batch, struct error *err);
/* The bytes that it holds. */
u64 spool_size(struct spool *spool);
/* Why the file cannot be used, or NULL. */
const char *spool_trouble(struct spool *spool);
