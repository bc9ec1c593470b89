#include "pt/flow.h"

#include <stdlib.h>

/* With the wrong code or a damaged trace, direct jumps can go round for ever and use up no packet. */
#define IDLE_BLOCKS_MAX 8192

void flow_free(struct flow *flow)
{
	pt_blk_free_decoder(flow->decoder);
	flow->decoder = NULL;
}

void flow_skip(struct flow *flow)
{
	flow->in_step = false;
}

void flow_begin(struct flow *flow, const struct pt_batch *batch, const struct pt_run *run)
{
	if (!flow->decoder) {
		struct pt_config config = {
			.size = sizeof(config),
			.begin = batch->script,
			.end = batch->script_end,
			.flags.variant.block = { .end_on_call = 1, .end_on_jump = 1 },
		};

		if (!(flow->decoder = pt_blk_alloc_decoder(&config)))
			abort();
	}
	flow->in_step &= flow->mode == run->mode;
	flow->batch = batch;
	flow->run = run;
	flow->mark = run->first_mark;
	flow->resume_ip = 0;
	flow->seeking = true;
}

static const struct pt_mark *present_mark(const struct flow *flow)
{
	return &flow->batch->marks.items[flow->mark];
}

/* Moves on to the next mark at which decoding could start. */
static void give_up(struct flow *flow, struct pt_call_stack *calls, enum gap_reason reason, const char *file)
{
	calls_break(calls, flow->now_ns);
	calls_gap(calls, flow->now_ns, reason, file);
	flow->in_step = false;
	flow->seeking = true;
	while (++flow->mark < flow->run->end_mark && !present_mark(flow)->ip)
		continue;
	if (flow->mark < flow->run->end_mark)
		flow->now_ns = MAX(flow->now_ns, present_mark(flow)->ns);
}

static void start_at_mark(struct flow *flow, struct pt_call_stack *calls, struct view *view)
{
	const struct code_location *place = view_place(view, present_mark(flow)->ip);

	if (!place->routine) {
		give_up(flow, calls, GAP_MISSING_CODE, place->file);
		return;
	}
	if (!flow->in_step)
		flow->status = pt_blk_sync_set(flow->decoder,
					       pt_batch_open_at(flow->batch, flow->mark, flow->run->mode));
	calls_gap(calls, flow->now_ns, GAP_NONE, NULL);
	if (!calls->stack.count)
		calls_begin(calls, flow->now_ns, place);
	flow->mode = flow->run->mode;
	flow->in_step = true;
	flow->seeking = flow->branches_used_up = flow->in_syscall = false;
	flow->branch = BRANCH_NONE;
	flow->block_count = 0;
	flow->last_offset = 0;
}

/*
 * The processor writes one bit for a return to the address on top of its own small stack. libipt keeps a
 * copy of that stack, and it is not known that the two stay alike over a switch or a longjmp. So such a
 * return counts only if this thread's calls say the same.
 */
static bool return_is_certain(const struct flow *flow, const struct pt_call_stack *calls, u64 ip)
{
	return ip == calls_top(calls)->return_to || ip == present_mark(flow)->ip;
}

/* Acts on the last branch, which has led to `ip`. False if decoding cannot go on from there. */
static inline bool arrive(struct flow *flow, struct pt_call_stack *calls, struct view *view, u64 ip)
{
	const struct activation *top = calls_top(calls);
	enum branch branch = flow->branch;

	flow->branch = BRANCH_NONE;
	if (branch < BRANCH_CALL && ip - top->low < top->high - top->low)
		return true;
	const struct code_location *to = view_place(view, ip);

	if (branch == BRANCH_RETURN && !return_is_certain(flow, calls, ip)) {
		give_up(flow, calls, GAP_UNKNOWN_RETURN, NULL);
		return false;
	}
	if (branch == BRANCH_RETURN)
		calls_return(calls, flow->now_ns, to, ip);
	if (!to->routine) {
		give_up(flow, calls, GAP_MISSING_CODE, to->file);
		return false;
	}
	u64 after = branch == BRANCH_CALL ? view_after(view, flow->branch_ip, flow->mode) : 0;

	/* A call to the next instruction only fetches its address. */
	if (branch == BRANCH_CALL && after != ip)
		calls_call(calls, flow->now_ns, to, after);
	else if (branch < BRANCH_CALL)
		calls_jump(calls, flow->now_ns, to, ip, branch == BRANCH_FAR);
	return true;
}

static void fail(struct flow *flow, struct pt_call_stack *calls, struct view *view, u64 ip)
{
	enum gap_reason reason = flow->status == -pte_retstack_empty ? GAP_UNKNOWN_RETURN
				 : flow->status == -pte_nomap	     ? GAP_MISSING_CODE
								     : GAP_MISMATCH;

	give_up(flow, calls, reason, reason == GAP_UNKNOWN_RETURN ? NULL : view_place(view, ip)->file);
}

static bool is_stuck(struct flow *flow)
{
	u64 offset = 0, before = flow->last_offset;

	if (++flow->block_count % IDLE_BLOCKS_MAX)
		return false;
	pt_blk_get_offset(flow->decoder, &offset);
	flow->last_offset = offset;
	return offset == before;
}

static inline void take_block(struct flow *flow, struct pt_call_stack *calls, struct view *view)
{
	struct pt_block block;
	u64 mark = flow->mark;

	flow->status = pt_blk_next(flow->decoder, &block, sizeof(block));
	if ((block.ninsn || flow->status < 0) && !arrive(flow, calls, view, block.ip))
		return;
	if (flow->status < 0 || is_stuck(flow)) {
		fail(flow, calls, view, block.ninsn ? block.end_ip : block.ip);
		return;
	}
	if (!block.ninsn)
		return;
	if (!flow->branches_used_up)
		pt_blk_time(flow->decoder, &mark, NULL, NULL);
	bool moved = mark > flow->mark && mark < flow->run->end_mark;

	if (moved) {
		flow->mark = (u32)mark;
		flow->now_ns = MAX(flow->now_ns, present_mark(flow)->ns);
	}
	flow->branch_ip = block.end_ip;
	flow->in_syscall = block.iclass == ptic_far_call;
	if (block.iclass == ptic_call)
		flow->branch = BRANCH_CALL;
	else if (block.iclass == ptic_return)
		flow->branch = BRANCH_RETURN;
	else
		flow->branch = moved && present_mark(flow)->ip ? BRANCH_FAR : BRANCH_NEAR;
}

/* Returns whether the run is over. */
static bool take_event(struct flow *flow, struct pt_call_stack *calls, struct view *view)
{
	struct pt_event event;

	flow->status = pt_blk_event(flow->decoder, &event, sizeof(event));
	if (flow->status < 0)
		return false;
	switch (event.type) {
	case ptev_cbr:
		flow->branches_used_up = true;
		if (flow->run->end != RUN_BROKEN)
			return false;
		flow->in_step = false;
		return true;
	case ptev_async_disabled:
		if (!arrive(flow, calls, view, event.variant.async_disabled.at))
			return false;
		flow->resume_ip = event.variant.async_disabled.at;
		return true;
	case ptev_disabled:
		/* The trace and the code disagree, unless it was a syscall or a trap. */
		if (!flow->in_syscall) {
			fail(flow, calls, view, flow->branch_ip);
			return false;
		}
		flow->resume_ip = view_after(view, flow->branch_ip, flow->mode);
		return true;
	default:
		return false;
	}
}

bool flow_follow(struct flow *flow, struct pt_call_stack *calls, struct view *view, u64 until_ns)
{
	pt_blk_set_image(flow->decoder, view->image);
	while (flow->now_ns <= until_ns) {
		if (flow->seeking && flow->mark >= flow->run->end_mark)
			return true;
		if (flow->seeking)
			start_at_mark(flow, calls, view);
		else if (flow->status < 0)
			fail(flow, calls, view, flow->branch_ip);
		else if (!(flow->status & pts_event_pending))
			take_block(flow, calls, view);
		else if (take_event(flow, calls, view))
			return true;
	}
	return false;
}
