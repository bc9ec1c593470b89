/*
 * The group runqueue: the time from when a thread can run until it does.
 *
 * Context: the scheduler's, under the lock of the task's run queue. All state is in `pending`.
 */
#include "bpf/hook.bpf.h"
#include "sources/group/pending.bpf.h"
#include "sources/runqueue/records.h"

struct task_struct___runqueue {
	int on_cpu;
} __attribute__((preserve_access_index));

PENDING(struct runqueue_record, 32768);

static __always_inline void begin_wait(struct task_struct *task, bool preempted)
{
	struct runqueue_record record = { .preempted = preempted };

	/* The idle task waits for nothing. */
	if (!task->pid || !is_traced(task))
		return;
	head_fill(&record.span.head, task, RUNQUEUE_WAIT);
	pending_begin(&pending, task, &record.span);
}

/* Hooks are attached in this order, so no wait begins before its end would be seen. */
SCHED_HOOK("sched_switch", on_switch)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	struct runqueue_record *ended = may_have_been_traced(next) ? pending_find(&pending, next) : NULL;

	if (ended) {
		ended->span.head.cpu = bpf_get_smp_processor_id();
		pending_end(&pending, next, &ended->span, sizeof(*ended));
	}
	if ((bool)ctx[0] || !prev->__state)
		begin_wait(prev, true);
}

/* One that was on its way to sleep is woken although it runs, or waits already. */
SEC("tp_btf/sched_wakeup")
int BPF_PROG(on_wakeup, struct task_struct *task)
{
	if (may_have_been_traced(task) &&
	    !BPF_CORE_READ_BITFIELD_PROBED((struct task_struct___runqueue *)task, on_cpu) &&
	    !pending_find(&pending, task))
		begin_wait(task, false);
	return 0;
}

SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(on_first_wakeup, struct task_struct *task)
{
	begin_wait(task, false);
	return 0;
}
