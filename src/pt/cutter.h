/* Cuts a buffer's packets into batches of runs. */
#pragma once

#include "pt/batch.h"
#include "pt/packets.h"
#include "pt/timing.h"

/* The setup and the pieces must outlive it. Times are never below `start_ns`. */
struct cutter *cutter_new(const struct timing_setup *setup, const struct piece *pieces, size_t piece_count,
			  u64 start_ns);
void cutter_free(struct cutter *cutter);
/* The next runs, of which there is at least one, in place of the last. NULL at the end. */
const struct pt_batch *cutter_next(struct cutter *cutter);
/* When the trace begins; 0 if it does not say. It is known after the first cutter_next(). */
u64 cutter_first_ns(const struct cutter *cutter);
