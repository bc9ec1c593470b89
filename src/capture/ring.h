/*
 * The reading end of a BPF ring. Unlike libbpf's, it lets records stay in place after they have been seen,
 * which is what the merge needs to sort them without a copy.
 */
#pragma once

#include <linux/bpf.h>

#include "base/error.h"

struct ring {
	u64 *consumer;
	const u64 *producer;
	const char *data;
	size_t size, mapped_sz;
	u64 scanned, end;
	u64 whole_ns;		     /* the horizon up to which no record can be hidden */
	u64 awaited_end, awaited_ns; /* of the look that is to be caught up with next */
};

struct ring_record {
	const void *bytes;
	u32 size;
	u32 position; /* its low half */
};

struct ring *ring_new(int map_fd, size_t size, size_t record_sz, struct error *err);
void ring_free(struct ring *ring);
/*
 * After ring_next() has returned false: how far the merge may go, of the `horizon_ns` that it wants to. A
 * record that is still being written hides all behind it, for as long as its producer is preempted.
 */
u64 ring_whole_until(struct ring *ring, u64 horizon_ns);
/* Gives back the room before this position. */
void ring_release(struct ring *ring, u32 position);

/* Makes ring_next() see what has come so far. */
static inline void ring_look(struct ring *ring)
{
	ring->end = __atomic_load_n(ring->producer, __ATOMIC_ACQUIRE);
}

static inline bool ring_next(struct ring *ring, struct ring_record *record)
{
	while (ring->scanned < ring->end) {
		const char *header = ring->data + (ring->scanned & (ring->size - 1));
		u32 word = __atomic_load_n((const u32 *)header, __ATOMIC_ACQUIRE);

		if (word & BPF_RINGBUF_BUSY_BIT)
			break;
		*record = (struct ring_record){ .bytes = header + BPF_RINGBUF_HDR_SZ,
						.size = word & ~BPF_RINGBUF_DISCARD_BIT,
						.position = (u32)ring->scanned };
		ring->scanned += (record->size + BPF_RINGBUF_HDR_SZ + 7) & ~7U;
		if (!(word & BPF_RINGBUF_DISCARD_BIT))
			return true;
	}
	return false;
}
