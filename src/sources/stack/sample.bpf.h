/*
 * The group cpu, as a part of stack.bpf.c.
 *
 * The kernel drops a sample, uncounted, that lands on a kprobe's or a classic tracepoint's program, whether
 * ktape's or another tool's. But the timer that takes samples is a tracepoint too, so a sample is sent from
 * there. The perf event's program comes just before, in the same interrupt, and only saves the kernel's
 * frames. Where it was skipped they are taken at the tracepoint, and start with those of the interrupt.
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

/* Older frames may be those of an earlier sample. */
#define FRAMES_FRESH_NS 100000

struct saved_frames {
	__u64 time_ns; /* 0 once they are used */
	__u16 kind;
	long kernel_sz;
	__u64 kernel[KERNEL_DEPTH_MAX];
};

PER_CPU(struct saved_frames, saved_frames)

static __always_inline bool is_to_be_sampled(struct task_struct *task)
{
	return task->pid && is_traced(task);
}

SEC("perf_event")
int on_sample(void *ctx)
{
	struct saved_frames *frames = saved_frames_here();

	if (!frames || !is_to_be_sampled(bpf_get_current_task_btf()))
		return 0;
	/* after_sample was skipped: the interrupt landed on it, as it ran for a timer in a softirq. */
	if (frames->time_ns)
		loss_add(&lost_samples, DROP_SKIPPED);
	frames->kernel_sz = bpf_get_stack(ctx, frames->kernel, sizeof(frames->kernel), 0);
	frames->kind = STACK_SAMPLE;
	frames->time_ns = clock_now();
	return 0;
}

static __always_inline void send_sample(const struct saved_frames *frames)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct stack_copy copy;
	struct walk *walk = stack_find(&copy, task, true, false);
	struct deep_sample *deep = leave_out_repeat(copy.spans);
	struct full_record *record = stack_reserve(&copy, task, walk, sizeof(*record));

	if (!record) {
		loss_add(&lost_samples, DROP_RING_FULL);
		return;
	}
	stack_fill(&copy, &record->stack, task, frames->kind, false);
	bpf_probe_read_kernel(record->kernel, sizeof(record->kernel), frames->kernel);
	kernel_depth_set(&record->stack, frames->kernel_sz);
	if (!frames->time_ns)
		record->stack.head.flags |= STACK_WAS_SKIPPED;
	if (call_is_exec(task, user_regs(task)))
		record->stack.head.flags |= STACK_IN_EXEC;
	if (deep && record->stack.walk_at) {
		record->stack.head.flags |= STACK_IS_DEEP;
		record->repeat = deep->repeat;
		deep->id = record->stack.head.time_ns;
	}
	stack_end(&record->stack);
}

/* `timer` may be any timer, and so lie in anything. */
static __always_inline bool is_sample_timer(__u64 timer)
{
	struct perf_event *event = (void *)(timer - bpf_core_field_offset(struct perf_event, hw.hrtimer));

	return PEEK(struct perf_event, event, attr.config1) == SAMPLER_TAG &&
	       (__u64)BPF_CORE_READ(event, owner) == config.own_leader;
}

static __always_inline void complete_frames(void *ctx, struct saved_frames *frames)
{
	if (clock_now() - frames->time_ns < FRAMES_FRESH_NS)
		return;
	frames->kernel_sz = bpf_get_stack(ctx, frames->kernel, sizeof(frames->kernel), 0);
	frames->kind = STACK_TIMER_SAMPLE;
}

SEC("raw_tp/hrtimer_expire_exit")
int after_sample(struct bpf_raw_tracepoint_args *ctx)
{
	struct saved_frames *frames = is_sample_timer(ctx->args[0]) ? saved_frames_here() : NULL;

	if (!frames)
		return 0;
	if (is_to_be_sampled(bpf_get_current_task_btf())) {
		complete_frames(ctx, frames);
		send_sample(frames);
	}
	frames->time_ns = 0;
	return 0;
}
