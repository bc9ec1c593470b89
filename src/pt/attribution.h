/* Whose each run of one buffer is. Runs come in order of time. */
#pragma once

#include "pt/batch.h"
#include "pt/threads.h"

/* Starts out zeroed, but for the first three. */
struct attribution {
	struct turns *turns;
	s32 cpu, tid;				/* the buffer is the thread's if `cpu` is ID_UNKNOWN */
	size_t turn;				/* no later run is in an earlier turn */
	size_t last_entered_turn, doubted_turn; /* from 1 */
};

/* Moves on to the first turn that lasts beyond `ns`. */
struct turn attribution_pass(struct attribution *own, u64 ns);
/* The turn of a run that starts at `ip`. If that cannot be told, one of an unknown task that starts at 0. */
struct turn attribution_choose(struct attribution *own, const struct pt_threads *threads,
			       const struct run *run, u64 ip);
/* The chosen run is to be decoded. */
enum evidence attribution_enter(struct attribution *own);
/* The trace has belied the chosen turn, so none of its later runs has a known thread. */
void attribution_doubt(struct attribution *own);
