/* Derives events that have no tracepoint from the functions on the kernel's stack. */
#pragma once

#include "sources/group/pending.bpf.h"

#define CALLERS_MAX 24

struct task_struct___iowait {
	unsigned in_iowait : 1;
} __attribute__((preserve_access_index));

/* Global, so that the verifier goes through it once. A return address may lie just past its function. */
__noinline __u32 mark_of(__u64 address)
{
	for (int i = 0; i < MARKS_MAX; i++)
		if (address - 1 - marks[i].start < marks[i].size)
			return marks[i].bits;
	return 0;
}

struct callers {
	__u64 addresses[CALLERS_MAX];
	__u64 outermost; /* the index of the last that is part of a wait */
	__u32 bits;
};

/* It tests nothing that an earlier round has set: 6.1's verifier sees one round, and would cut that out. */
static long visit_caller(__u32 index, struct callers *callers)
{
	__u64 at = index;

	barrier_var(at);
	if (at >= CALLERS_MAX || !callers->addresses[at])
		return 1;
	__u32 bits = mark_of(callers->addresses[at]);

	if (bits & (MARK_WAIT | MARK_PLUMBING))
		callers->outermost = at;
	callers->bits |= bits;
	return 0;
}

/* `callers` starts out zeroed. */
static __always_inline void callers_find(void *ctx, struct callers *callers)
{
	if (bpf_get_stack(ctx, callers->addresses, sizeof(callers->addresses), 0) > 0)
		bpf_loop(CALLERS_MAX, visit_caller, callers, 0);
	else
		loss_add(&lost, DROP_UNREADABLE);
}

static __always_inline bool waits_for_io(struct task_struct *task)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): libbpf's switch has every size */
	return BPF_CORE_READ_BITFIELD((struct task_struct___iowait *)task, in_iowait);
}

/* Most switches are not, and need no room to be cleared for follow_wait(). */
static __always_inline bool is_switch_of_io_waiter(__u64 *ctx)
{
	return waits_for_io((void *)ctx[1]) || waits_for_io((void *)ctx[2]);
}

/* Whether a MARK_WAIT is among the callers. A call of its own, so that its frame is not below a query's. */
static __noinline bool find_waiter(void *ctx, __u64 *function)
{
	struct callers callers = { 0 };

	callers_find(ctx, &callers);
	if (!(callers.bits & MARK_WAIT))
		return false;
	if (callers.outermost < CALLERS_MAX - 1)
		bpf_probe_read_kernel(function, sizeof(*function), callers.addresses + callers.outermost + 1);
	return true;
}

/*
 * For a switch: ends the wait of `next`, and begins one for `prev` if it blocks below a MARK_WAIT. `record`
 * is zeroed room of the size that `pending` holds. The wake-up is no end, as it may come before the switch.
 */
static __always_inline int follow_wait(__u64 *ctx, void *pending, struct wait_record *record, __u16 kind)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	struct wait_record *ended = waits_for_io(next) ? pending_find(pending, next) : NULL;

	if (ended)
		pending_end(pending, next, &ended->span, sizeof(*ended));
	if ((bool)ctx[0] || !prev->__state || !waits_for_io(prev) || !is_traced(prev))
		return 0;
	if (!find_waiter(ctx, &record->function))
		return 0;
	head_fill(&record->span.head, prev, kind);
	pending_begin(pending, prev, &record->span);
	return 0;
}
