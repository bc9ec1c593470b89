/*
 * Cuts a buffer's trace into runs: stretches in user mode, in which the thread cannot change.
 *
 * libipt's block decoder needs all of its trace in one piece of memory, follows the kernel's code as it does
 * any other, and after an error can resume only at a PSB, thousands of calls later. So it is not given the
 * processor's packets but a script, which holds the runs from one PSB to the next and nothing else:
 *
 *	TSC TIP.PGE { TSC TIP | [TSC] TNT } CBR [ TIP.PGD | FUP TIP.PGD ]
 *
 * Each TSC holds the index of a mark, which is how the decoder tells us where it is. No address is
 * compressed, so decoding can start at any mark that has one. The CBR says that the run's branches are used
 *up.
 */
#pragma once

#include "pt/events.h"
#include "pt/packets.h"
#include "pt/timing.h"

#define SCRIPT_SZ ((size_t)2 << 20)

struct mark {
	u64 ns;
	u64 ip;	 /* of a TIP or TIP.PGE; 0 before a TNT */
	u32 end; /* of its packets in the script */
};

enum run_end {
	RUN_TO_KERNEL,
	RUN_TO_PSB, /* the next run carries on from there */
	RUN_BROKEN, /* nothing is known after its last branch */
};

/* Its times are those of the last timing packet before, so the truth is a little later. */
struct run {
	enum gap_reason missing; /* if set, this is a stretch with no trace, which has only times */
	u64 start_ns, end_ns;
	u64 started_by_ns; /* the truth is before this */
	u32 first_mark, end_mark;
	enum run_end end;
	enum pt_exec_mode mode;
};

struct cutter;

struct batch {
	u8 *script; /* SCRIPT_SZ bytes, which stay in place */
	ARRAY(struct mark) marks;
	ARRAY(struct run) runs;
};

/* The setup and the pieces must outlive it. Times are never below `start_ns`. */
struct cutter *cutter_new(const struct timing_setup *setup, const struct piece *pieces, size_t piece_count,
			  u64 start_ns);
void cutter_free(struct cutter *cutter);
/* The next runs, of which there is at least one, in place of the last. NULL at the end. */
const struct batch *cutter_next(struct cutter *cutter);
/* When the trace begins; 0 if it does not say. It is known after the first cutter_next(). */
u64 cutter_first_ns(const struct cutter *cutter);

/* Overwrites what comes before a mark, so that decoding can start there. Returns where. */
u64 batch_open_at(const struct batch *batch, u32 mark, enum pt_exec_mode mode);
