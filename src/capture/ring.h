/* The reading end of bpf/ring_records.h. Each shard is a channel of the drain, and a feed of the merge. */
#pragma once

#include "bpf/ring_records.h"
#include "capture/drain.h"
#include "capture/merge.h"

struct ring_layout {
	struct ring_shape shape;
	size_t value_sz; /* of the map: from one shard to the next */
};

/* What a source needs of its ring. */
struct ring_needs {
	size_t cpu_sz;	  /* for each CPU of a small machine: a power of two */
	size_t record_sz; /* of the largest, if that is over RING_SLICE_SZ */
	size_t slice_sz;  /* if its programs need more than RING_SLICE_SZ */
};

/* `wanted_sz` is for all shards together, or 0 for a size that suits the machine. */
struct ring_layout ring_lay_out(const struct ring_needs *needs, u32 cpu_count, u64 wanted_sz);
/* Maps the ring, and has its records drained, merged and handed to `take`. NULL on failure. */
struct ring *ring_open(int map_fd, const struct ring_layout *layout, struct drain *drain, struct merge *merge,
		       take_fn *take, void *owner, struct error *err);
/* After the drain. */
void ring_free(struct ring *ring);
