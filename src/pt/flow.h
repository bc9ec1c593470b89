/* Follows one run of a batch through the code, with libipt's block decoder. */
#pragma once

#include "pt/batch.h"
#include "pt/calls.h"

/* How the last block ended. Where it led shows only with the next. */
enum branch {
	BRANCH_NONE,
	BRANCH_NEAR,
	BRANCH_FAR,
	BRANCH_CALL,
	BRANCH_RETURN,
};

/* Starts out zeroed. */
struct flow {
	u64 now_ns;
	u64 resume_ip; /* after a run: where the thread will go on, or 0 if that is not known */
	/* The rest is flow.c's own. */
	struct pt_block_decoder *decoder;
	const struct pt_batch *batch;
	const struct pt_run *run;
	u32 mark;
	int status;
	enum pt_exec_mode mode;
	bool in_step; /* the decoder is where the script is, so it need not be started anew */
	bool seeking, branches_used_up;
	enum branch branch;
	u64 branch_ip;
	bool in_syscall;
	u64 last_offset;
	u32 block_count;
};

/* `flow->now_ns` may be later than the run says. */
void flow_begin(struct flow *flow, const struct pt_batch *batch, const struct pt_run *run);
/* Says that a run is passed over, or that the batch is another. */
void flow_skip(struct flow *flow);
/* Goes on until `now_ns` is past `until_ns`. Returns whether the run is over. */
bool flow_follow(struct flow *flow, struct pt_call_stack *calls, struct view *view, u64 until_ns);
void flow_free(struct flow *flow);
