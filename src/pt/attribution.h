/* Whose each run of one buffer is. Runs come in order of time. */
#pragma once

#include "pt/batch.h"
#include "pt/threads.h"

/* Starts out zeroed, but for the first three. */
struct attribution {
	struct time_slices *slices;
	s32 cpu, tid;				  /* the buffer is the thread's if `cpu` is ID_UNKNOWN */
	size_t slice;				  /* no later run is in an earlier time slice */
	size_t last_entered_slice, doubted_slice; /* from 1 */
};

/* Moves on to the first time slice that lasts beyond `ns`. */
struct time_slice attribution_pass(struct attribution *own, u64 ns);
/* The time slice of a run that starts at `ip`; if that cannot be told, an unknown task's from time 0. */
struct time_slice attribution_choose(struct attribution *own, const struct pt_threads *threads,
				     const struct pt_run *run, u64 ip);
/* The chosen run is to be decoded. */
enum evidence attribution_enter(struct attribution *own);
/* The trace has belied the chosen time slice, so none of its later runs has a known thread. */
void attribution_doubt(struct attribution *own);
