/* Whether a CPU is serving an interrupt, and of what kind. interrupt.bpf.c keeps the answer. */
#pragma once

#include "bpf/common.bpf.h"
#include "bpf/task_state.bpf.h"

#include "model/catalogue_numbers.h"

struct serving {
	__u64 soft_task; /* a real-time kernel may switch tasks in the middle of a softirq */
	__u8 hard, soft; /* an enum cpu_context each */
	__u8 hrtimer;
	__u8 raised_by_task; /* the latest softirq was */
};

/* Only a real-time kernel has it. */
struct task_struct___real_time {
	int softirq_disable_cnt;
} __attribute__((preserve_access_index));

#define SERVING_SOFTIRQ 0x100

/* One map for all objects. */
PER_CPU(struct serving, serving)

static __always_inline enum cpu_context current_context(void)
{
	struct serving *now = serving_here();

	if (!now)
		return CONTEXT_TASK;
	if (now->hrtimer)
		return CONTEXT_TIMER;
	if (now->hard)
		return now->hard;
	bool is_latest = now->soft && now->soft_task == bpf_get_current_task();
	struct task_struct___real_time *task = (void *)bpf_get_current_task_btf();

	if (!bpf_core_field_exists(task->softirq_disable_cnt))
		return is_latest ? now->soft : CONTEXT_TASK;
	/* Another task's softirq may have come in the middle of this one's. */
	if (!(task->softirq_disable_cnt & SERVING_SOFTIRQ))
		return CONTEXT_TASK;
	return is_latest ? now->soft : CONTEXT_IRQ;
}

enum interrupt_level {
	LEVEL_TASK, /* or a softirq on a real-time kernel, which can be preempted too */
	LEVEL_SOFT,
	LEVEL_HARD,
	LEVEL_COUNT,
};

static __always_inline enum interrupt_level interrupt_level(void)
{
	struct serving *now = serving_here();
	struct task_struct___real_time *task = NULL;

	if (now && now->hard)
		return LEVEL_HARD;
	if (bpf_core_field_exists(task->softirq_disable_cnt))
		return LEVEL_TASK;
	return current_context() == CONTEXT_TASK ? LEVEL_TASK : LEVEL_SOFT;
}

static __always_inline bool runs_softirqs(struct task_struct *task)
{
	return (task->flags & PF_KTHREAD) &&
	       (*(__u64 *)task->comm == *(__u64 *)"ksoftirq" || *(__u64 *)task->comm == *(__u64 *)"ktimers/");
}

/* A threaded handler waits for a lock in another state. */
static __always_inline bool awaits_interrupt(struct task_struct *task)
{
	return (task->flags & PF_KTHREAD) && *(__u32 *)task->comm == *(__u32 *)"irq/" &&
	       state_from_bits(task->__state) == STATE_SLEEPING;
}

/*
 * No tracepoint brackets the end of an interrupt. That is where a threaded handler is woken, and a thread
 * that runs softirqs unless a task has just raised one.
 */
static __always_inline enum cpu_context waking_context(struct task_struct *target)
{
	enum cpu_context context = current_context();
	struct serving *now = serving_here();

	if (context == CONTEXT_TASK &&
	    (awaits_interrupt(target) || (now && !now->raised_by_task && runs_softirqs(target))))
		return CONTEXT_IRQ;
	return context;
}
