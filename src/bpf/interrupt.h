/* Whether a CPU is serving an interrupt, and of what kind. interrupt.bpf.c keeps the answer. */
#pragma once

#include "bpf/shared.h"

#include "abi/group.h"

struct serving {
	__u64 soft_task; /* a real-time kernel may switch tasks in the middle of a softirq */
	__u8 hard, soft; /* an enum cause each */
	__u8 hrtimer;
	__u8 raised_by_task; /* the latest softirq was */
};

/* One map for all objects. */
struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct serving);
} serving SEC(".maps");

static __always_inline struct serving *serving_now(void)
{
	__u32 key = 0;

	return bpf_map_lookup_elem(&serving, &key);
}

static __always_inline enum cause current_cause(void)
{
	struct serving *now = serving_now();

	if (!now)
		return CAUSE_TASK;
	if (now->hrtimer)
		return CAUSE_TIMER;
	if (now->hard)
		return now->hard;
	return now->soft && now->soft_task == bpf_get_current_task() ? now->soft : CAUSE_TASK;
}

/* ksoftirqd is woken between softirqs, where no tracepoint brackets it, unless a task has just raised one. */
static __always_inline enum cause waking_cause(struct task_struct *target)
{
	enum cause cause = current_cause();
	struct serving *now = serving_now();

	if (cause == CAUSE_TASK && target->flags & PF_KTHREAD && now && !now->raised_by_task &&
	    *(__u64 *)target->comm == *(__u64 *)"ksoftirq")
		return CAUSE_IRQ;
	return cause;
}
