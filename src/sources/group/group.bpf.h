/* What the object of each of the kernel's groups has: a ring and a count of losses of its own. */
#pragma once

#include "bpf/ring.bpf.h"
#include "capture/interrupt.bpf.h"
#include "sources/group/records.h"

RING(ring);
struct loss lost;
struct twin_state twins;
/* A bit for each kind of record that was chosen. */
const volatile __u32 wanted;
const volatile struct mark marks[MARKS_MAX];

#define WANTED(kind) (wanted >> (kind)&1)

/* Gives NULL, and counts the loss, if there is no room.  The record is zeroed. */
static __always_inline void *record_begin(__u64 size, struct task_struct *task, __u16 kind)
{
	struct record_head *head = ring_reserve(RING_OF(ring), size);

	if (head)
		head_fill(head, task, kind);
	else
		loss_add(&lost, DROP_RING_FULL);
	return head;
}

static __always_inline int record_end(void *record)
{
	ring_close(record, RING_COMMITTED);
	return 0;
}

/* For an interrupt: under -a it is the machine's, even if it lands on ktape. */
static __always_inline bool interrupts_traced(struct task_struct *task)
{
	return config.scope == SCOPE_ALL || is_traced(task);
}

/* For what a task or an interrupt may do. An interrupt that lands on a task is none of its doing. */
static __always_inline bool done_by_traced(struct task_struct *task)
{
	if (config.scope == SCOPE_ALL)
		return !is_ktape(task) || current_context() != CONTEXT_TASK;
	return is_traced(task) && current_context() == CONTEXT_TASK;
}
