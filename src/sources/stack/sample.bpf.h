/*
 * The group cpu, as a part of stack.bpf.c.
 *
 * The kernel drops a sample, uncounted, that lands on a kprobe's or a classic tracepoint's program. The timer
 * that takes samples is a tracepoint too, so that is where a missing one is noticed. Both programs run in
 * that timer's interrupt, one after the other.
 */
#pragma once

#include "sources/stack/repeats.bpf.h"
#include "sources/stack/send.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct perf_event_attr {
	__u64 config1;
};

struct perf_event {
	struct perf_event_attr attr;
	struct hw_perf_event {
		struct hrtimer___sample {
		} hrtimer;
	} hw;
	struct task_struct *owner;
};

#pragma clang attribute pop

struct loss lost_samples;

/* Whether on_sample has run since the timer last expired. */
PER_CPU(__u32, sampled)

static __always_inline bool is_to_be_sampled(struct task_struct *task)
{
	return task->pid && is_traced(task);
}

static __always_inline void send_sample(void *ctx, __u16 kind)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct stack_copy copy;
	struct walk *walk = stack_find(&copy, task, true, false);
	struct deep_sample *deep = leave_out_repeat(copy.spans);
	struct deep_record *record = stack_reserve(&copy, task, walk, sizeof(*record));

	if (!record) {
		loss_add(&lost_samples, DROP_RING_FULL);
		return;
	}
	stack_fill_both(&copy, record, task, kind, ctx);
	if (deep && record->stack.walk_at) {
		record->stack.head.flags |= STACK_IS_DEEP;
		record->repeat = deep->repeat;
		deep->id = record->stack.head.time_ns;
	}
	stack_end(&record->stack);
}

SEC("perf_event")
int on_sample(void *ctx)
{
	__u32 *seen = sampled_here();

	if (seen)
		*seen = true;
	if (is_to_be_sampled(bpf_get_current_task_btf()))
		send_sample(ctx, STACK_SAMPLE);
	return 0;
}

/* `timer` may be any timer, and so lie in anything. */
static __always_inline bool is_sample_timer(__u64 timer)
{
	struct perf_event *event = (void *)(timer - bpf_core_field_offset(struct perf_event, hw.hrtimer));

	return PEEK(struct perf_event, event, attr.config1) == SAMPLER_TAG &&
	       (__u64)BPF_CORE_READ(event, owner) == config.own_leader;
}

/* Where ktape's own programs are classic ones the sample is made up for. Elsewhere that is rare, and counted.
 */
SEC("raw_tp/hrtimer_expire_exit")
int after_sample(struct bpf_raw_tracepoint_args *ctx)
{
	__u32 *seen = is_sample_timer(ctx->args[0]) ? sampled_here() : NULL;

	if (!seen)
		return 0;
	bool skipped = !*seen;

	*seen = false;
	if (!skipped || !is_to_be_sampled(bpf_get_current_task_btf()))
		return 0;
	if (!config.classic)
		loss_add(&lost_samples, DROP_SKIPPED);
	else
		send_sample(ctx, STACK_TIMER_SAMPLE);
	return 0;
}
