/* Counts what goes by, for the lines that a command ends with. */
#pragma once

#include "model/loss.h"
#include "model/sink.h"

/* Starts out zeroed. */
struct tally {
	u64 events;
	u64 stacks, cut_stacks;
	bool say_notes; /* for an output that does not show them */
	struct loss_totals losses;
};

/* Owns `next`, but not `tally`. */
struct sink *tally_stage(struct tally *tally, struct sink *next);
/* Says what was lost, if anything was, and releases what the tally holds. */
void tally_finish(struct tally *tally, bool live);
