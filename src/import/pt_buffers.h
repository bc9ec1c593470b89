/* Where each buffer's trace lies in the file, and where the kernel has lost some of it. Starts out zeroed. */
#pragma once

#include "import/order.h"
#include "pt/packets.h"

struct pt_chunk {
	struct pt_piece piece;
	u64 offset; /* in all that the buffer has held */
};

struct pt_buffer {
	s32 cpu, tid;
	ARRAY(struct pt_chunk) chunks;
	ARRAY(u64) losses; /* offsets */
	ARRAY(struct pt_piece) pieces;
};

struct pt_buffers {
	struct map by_owner;
	ARRAY(struct pt_buffer *) list;
	bool too_many;
};

void pt_buffers_take_auxtrace(struct pt_buffers *buffers, const struct record *record);
void pt_buffers_take_aux(struct pt_buffers *buffers, const struct perf_item *item, bool per_cpu);
/* Fills in `pieces`. */
void pt_buffer_join(struct pt_buffer *buffer, bool snapshot);
void pt_buffers_free(struct pt_buffers *buffers);
