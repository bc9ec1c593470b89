/*
 * Some of a buffer's trace, as runs: stretches in user mode, in which the thread cannot change.
 *
 * libipt's block decoder needs all of its trace in one piece of memory, follows the kernel's code as it does
 * any other, and after an error can resume only at a PSB, thousands of calls later. So it is not given the
 * processor's packets but a script, which holds the runs from one PSB to the next and nothing else:
 *
 *	TSC TIP.PGE { TSC TIP | [TSC] TNT } CBR [ TIP.PGD | FUP TIP.PGD ]
 *
 * Each TSC holds the index of a mark, which is how the decoder tells us where it is. No address is
 * compressed, so decoding can start at any mark that has one. The CBR says that the run's branches are
 * used up.
 */
#pragma once

#include <intel-pt.h>

#include "base/buffer.h"
#include "pt/gap_reasons.h"

struct pt_mark {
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
struct pt_run {
	enum gap_reason missing; /* if set, this is a stretch with no trace, which has only times */
	u64 start_ns, end_ns;
	u64 started_by_ns; /* the truth is before this */
	u32 first_mark, end_mark;
	enum run_end end;
	enum pt_exec_mode mode;
};

struct pt_batch {
	u8 *script, *script_end; /* they stay in place */
	u8 *out;
	ARRAY(struct pt_mark) marks;
	ARRAY(struct pt_run) runs;
};

/* For a buffer that has `trace_sz` bytes in all. */
void pt_batch_init(struct pt_batch *batch, u64 trace_sz);
void pt_batch_free(struct pt_batch *batch);

/* To write one: clear it, add packets for as long as it is not full, and seal it. */
void pt_batch_clear(struct pt_batch *batch);
bool pt_batch_is_full(const struct pt_batch *batch);
void pt_batch_begin_run(struct pt_batch *batch, u64 ns, u64 ip, enum pt_exec_mode mode);
void pt_batch_add_tip(struct pt_batch *batch, u64 ns, u64 ip);
void pt_batch_add_tnt(struct pt_batch *batch, u64 ns, const struct pt_packet_tnt *tnt);
/* `at` is where it was interrupted, or 0 if an instruction of its own ended it. */
void pt_batch_end_run(struct pt_batch *batch, u64 ns, enum run_end end, u64 at);
void pt_batch_seal(struct pt_batch *batch);

static inline struct pt_run *pt_batch_last_run(const struct pt_batch *batch)
{
	return &batch->runs.items[batch->runs.count - 1];
}

/* Overwrites what comes before a mark, so that decoding can start there. Returns where. */
u64 pt_batch_open_at(const struct pt_batch *batch, u32 mark, enum pt_exec_mode mode);
