/* The reading end of a perf event's ring. */
#pragma once

#include <linux/perf_event.h>

#include "base/buffer.h"

/* Starts out zeroed. */
struct perf_ring {
	struct perf_event_mmap_page *page; /* NULL until it is mapped; the data starts on the next page */
	size_t data_sz;			   /* a power of two of pages */
	struct buffer wrapped;
};

/* `record` is whole, and valid during the call. */
typedef void perf_record_fn(void *owner, const struct perf_event_header *record);

/* Replaces any earlier mapping. Returns an errno, or 0. */
int perf_ring_map(struct perf_ring *ring, int fd, size_t data_sz);
void perf_ring_unmap(struct perf_ring *ring);
/* Hands over each record that has come. Returns how many bytes those took; 0 if it is not mapped. */
size_t perf_ring_drain(struct perf_ring *ring, perf_record_fn *take, void *owner);

/* The same in two steps, for a reader that copies: the bytes of whole records, and moving them out. */
size_t perf_ring_ready_sz(const struct perf_ring *ring);
void perf_ring_move(struct perf_ring *ring, char *to, size_t size);
