/* A perf event's ring as a channel of the drain. */
#pragma once

#include "capture/drain.h"
#include "perf/ring.h"

struct perf_channel {
	struct channel channel;
	struct perf_ring *ring; /* map and unmap it only with the drain's lock */
	perf_record_fn *take;	/* may lend the record to a feed */
	void *owner;
	size_t last_move_sz; /* how full the ring was when it was last emptied; under the drain's lock */
};

/* Fill in all but `channel` first. */
void perf_channel_add(struct perf_channel *channel, struct drain *drain);
