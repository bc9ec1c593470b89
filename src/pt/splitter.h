/* Cuts a buffer's packets into batches of runs. */
#pragma once

#include "pt/batch.h"
#include "pt/packets.h"
#include "pt/timing.h"

/* The setup and the pieces must outlive it. Times are never below `start_ns`. */
struct splitter *splitter_new(const struct timing_setup *setup, const struct pt_piece *pieces,
			      size_t piece_count, u64 start_ns);
void splitter_free(struct splitter *splitter);
/* The next runs, of which there is at least one, in place of the last. NULL at the end. */
const struct pt_batch *splitter_next(struct splitter *splitter);
/* When the trace begins; 0 if it does not say. It is known after the first splitter_next(). */
u64 splitter_first_ns(const struct splitter *splitter);
