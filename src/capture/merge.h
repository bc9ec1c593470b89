/*
 * Puts the records of all sources in order of time. A feed holds one source's records until the merge
 * window has passed them, and then hands them, one at a time, to that source's `take`.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Records from different CPUs were seen out of order by up to 2.5 ms. */
#define MERGE_WINDOW_NS (20 * NS_PER_MS)

struct merge;
struct feed;

/* `record` is aligned to 8 bytes, and valid during the call. */
typedef int take_fn(void *owner, const void *record, size_t size, struct error *err);

struct merge *merge_new(void);
void merge_free(struct merge *merge);

/* A BPF ring, read in place. Each record starts with a struct record_head and is at most `record_sz`. */
int merge_add_ring(struct merge *merge, int map_fd, size_t ring_sz, size_t record_sz, take_fn *take,
		   void *owner, struct error *err);
/* A feed for records from anywhere else. It belongs to the merge. */
struct feed *merge_add_feed(struct merge *merge, take_fn *take, void *owner);
/* Keeps a copy. Not to be called from this feed's own `take`. */
void feed_push(struct feed *feed, u64 time_ns, const void *record, size_t size);

/* Hands over every record up to `horizon_ns`. Read the clock for it before filling any feed. */
int merge_run(struct merge *merge, u64 horizon_ns, struct error *err);
