/*
 * Puts the records of all sources in order of time. A feed holds the records of one shard, or from one other
 * place, until the horizon has passed them. It then hands them, one at a time, to its source's `take`.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct merge;
struct feed;

/* `record` is aligned to 8 bytes, and valid during the call. */
typedef int take_fn(void *owner, const void *record, size_t size, struct error *err);

struct merge *merge_new(void);
void merge_free(struct merge *merge);

/* It belongs to the merge. Of records with one time, those of an earlier feed come first. */
struct feed *merge_add_feed(struct merge *merge, take_fn *take, void *owner);
/* Keeps a copy. Records should come nearly in order. */
void feed_push(struct feed *feed, u64 time_ns, const void *record, size_t size);
/* The same with no copy: `record` lies in the block that merge_hold() is given next. */
void feed_lend(struct feed *feed, u64 time_ns, const void *record, size_t size);
/* Frees `block` once all that was lent from it has been handed over. */
void merge_hold(struct merge *merge, void *block);

/* Hands over every record up to `horizon_ns`. Read the clock for it before filling any feed. */
int merge_run(struct merge *merge, u64 horizon_ns, struct error *err);
