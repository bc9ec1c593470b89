/*
 * The group wait, as a part of stack.bpf.c. Most waits are short, so nothing is copied until one has proved
 * long. Its kernel stack is then taken as the thread is switched in, and its user stack, which cannot be read
 * from another task, when the thread leaves its syscall or the CPU. Outside a syscall there is no such second
 * chance, so there the user stack is sent as the thread blocks.
 *
 * A waiter is changed by its own thread, or under the scheduler's lock for that thread. Only the step to
 * PHASE_NONE can be tried by two at once, and that is atomic. `settled` is written by the task that it names,
 * or by a switch.
 */
#pragma once

#include "bpf/hook.bpf.h"
#include "bpf/task_state.bpf.h"
#include "capture/interrupt.bpf.h"
#include "sources/stack/send.bpf.h"

/* A waker on another CPU can be seen this long before the switch that it undoes. */
#define WAKING_RACE_NS 50000
/* It gives a frame with no name, at address 0. */
#define UNKNOWN_RETURN_ADDRESS 1
#define PREVIEWS_MAX 8192

enum wait_phase {
	PHASE_NONE,
	PHASE_BLOCKED,
	PHASE_OVER, /* and not yet sent */
};

struct waiter {
	struct wait_info info;
	__u64 woken_ns;
	__u64 waking_ns;		     /* of the last waking, even one that ended no wait */
	__u64 stack_sent_for, announced_for; /* a blocked_ns each */
	__u32 phase, flags;
	long kernel_sz;
	__u64 kernel[KERNEL_DEPTH_MAX];
};

const volatile __u64 min_wait_ns;
struct loss lost_waits;
static struct waiter fresh_waiter;
static __u32 preview_count;

/* By the address of the task. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 131072);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u64);
	__type(value, struct waiter);
} waiters SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, PREVIEWS_MAX);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u64);
	__type(value, __u8);
} previewed SEC(".maps");

/* The task on each CPU, if it is known to have no wait to send. So a syscall seldom needs its waiter. */
PER_CPU(__u64, settled)

static __always_inline struct waiter *waiter_of(struct task_struct *task)
{
	__u64 key = (__u64)task;

	return may_have_been_traced(task) ? bpf_map_lookup_elem(&waiters, &key) : NULL;
}

static __always_inline struct waiter *waiter_new(struct task_struct *task)
{
	__u64 key = (__u64)task;

	bpf_map_update_elem(&waiters, &key, &fresh_waiter, BPF_NOEXIST);
	struct waiter *waiter = waiter_of(task);

	if (!waiter)
		loss_add(&lost_waits, DROP_TABLE_FULL);
	return waiter;
}

/* With `with_user`, `task` must be the current one. */
static __always_inline void wait_send(struct waiter *waiter, struct task_struct *task, __u64 end_ns,
				      __u32 flags, const bool with_user)
{
	struct stack_copy copy;
	struct blocked_record *record = stack_begin(&copy, task, sizeof(*record), with_user, false);

	if (!record) {
		loss_add(&lost_waits, DROP_RING_FULL);
		return;
	}
	if (with_user)
		stack_fill(&copy, &record->full.stack, task, STACK_WAIT, false);
	else
		head_fill(&record->full.stack.head, task, STACK_WAIT);
	record->full.stack.head.time_ns = end_ns;
	record->full.stack.head.flags |= flags | waiter->flags;
	bpf_probe_read_kernel(&record->info, sizeof(record->info), &waiter->info);
	bpf_probe_read_kernel(record->full.kernel, sizeof(waiter->kernel), waiter->kernel);
	kernel_depth_set(&record->full.stack, waiter->kernel_sz);
	stack_end(&record->full.stack);
}

/* For a thread that runs again. Returns whether its wait is to be sent. */
static __always_inline bool end_wait(struct waiter *waiter)
{
	__u64 blocked_ns = waiter->info.blocked_ns;

	if (waiter->waking_ns + WAKING_RACE_NS < blocked_ns) {
		/* The kernel skips a program that an interrupt enters a second time. */
		waiter->info.has_waker = false;
		waiter->woken_ns = clock_now();
	}
	if (waiter->woken_ns < blocked_ns + min_wait_ns && waiter->announced_for != blocked_ns) {
		waiter->woken_ns = 0;
		return false;
	}
	if (waiter->woken_ns < blocked_ns)
		waiter->woken_ns = blocked_ns;
	return true;
}

/*
 * A sandbox's kernel may withhold the switches from its own tasks. The kernel stack is gone by now, and
 * outside a syscall the thread may have run for any length of time. Returns whether the wait is to be sent.
 */
static __always_inline bool end_wait_without_switch(struct waiter *waiter)
{
	if (!end_wait(waiter))
		return false;
	if (waiter->stack_sent_for == waiter->info.blocked_ns) {
		loss_add(&lost_waits, DROP_SKIPPED);
		waiter->woken_ns = 0;
		return false;
	}
	waiter->kernel[0] = UNKNOWN_RETURN_ADDRESS;
	waiter->kernel_sz = sizeof(__u64);
	waiter->flags &= WAIT_BEGAN_EARLIER;
	return true;
}

/* A global function, so that the verifier goes through it once. */
__noinline int finish_own_wait(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct waiter *waiter = waiter_of(task);

	if (!waiter)
		return 0;
	/* Where programs can be preempted, a switch may get here in the middle of a syscall's exit. */
	__u32 phase = __sync_lock_test_and_set(&waiter->phase, PHASE_NONE);

	if (phase == PHASE_NONE || (phase == PHASE_BLOCKED && !end_wait_without_switch(waiter)))
		return 0;
	wait_send(waiter, task, waiter->woken_ns, 0, true);
	waiter->woken_ns = 0;
	return 0;
}

static __always_inline void settle(__u64 *settled_task, struct task_struct *task)
{
	if (*settled_task == (__u64)task)
		return;
	finish_own_wait();
	*settled_task = (__u64)task;
}

__noinline int send_own_stack(__u32 kind)
{
	return stack_send_user(kind) != 0;
}

/*
 * A program often ends right after a wait, and its memory is then gone before the recorder has the wait's
 * stack. So the first wait at each place sends a stack as it begins, until the table of places is full.
 */
static __always_inline void preview_wait(struct task_struct *task)
{
	if (preview_count >= PREVIEWS_MAX || !is_read_by_recorder(task))
		return;
	__u64 place = regs_sp(user_regs(task)) ^ (__u64)task->tgid << 42;
	__u8 sent = true;

	if (!bpf_map_lookup_elem(&previewed, &place) &&
	    !bpf_map_update_elem(&previewed, &place, &sent, BPF_NOEXIST)) {
		preview_count++;
		send_own_stack(STACK_PREVIEW);
	}
}

static __always_inline void begin_wait(struct waiter *waiter, struct task_struct *task, __u64 now_ns,
				       __u32 flags)
{
	waiter->info.blocked_ns = now_ns;
	waiter->info.state = state_from_bits(task->__state);
	waiter->info.cpu = STACK_TASK(task)->thread_info.cpu;
	waiter->flags = flags;
	waiter->phase = PHASE_BLOCKED;
}

static __always_inline bool is_asleep(struct task_struct *task)
{
	enum task_state state = state_from_bits(task->__state);

	return state != STATE_RUNNABLE && !(task->__state & TASK_DEAD);
}

static __always_inline void switch_out(struct task_struct *task, bool preempted)
{
	if (preempted || !is_asleep(task) || !is_traced(task))
		return;
	struct waiter *waiter = waiter_of(task) ?: waiter_new(task);
	__u64 now_ns = clock_now();

	if (!waiter)
		return;
	begin_wait(waiter, task, now_ns, 0);
	if (!has_user_side(task)) {
		waiter->stack_sent_for = now_ns;
	} else if (!returns_as_it_is(task)) {
		waiter->flags = send_own_stack(STACK_OF_WAIT) ? WAIT_USER_CAME_EARLIER : WAIT_USER_LOST;
		waiter->stack_sent_for = now_ns;
	} else {
		preview_wait(task);
	}
}

/* Apart, so that its frame is not below those of switch_out(): together they have more than 512 bytes. */
static __noinline void switch_in(struct task_struct *task, struct waiter *waiter)
{
	waiter->phase = PHASE_NONE;
	if (!end_wait(waiter))
		return;
	waiter->kernel_sz = bpf_get_task_stack(task, waiter->kernel, sizeof(waiter->kernel), 0);
	if (waiter->stack_sent_for == waiter->info.blocked_ns) {
		wait_send(waiter, task, waiter->woken_ns, 0, false);
		waiter->woken_ns = 0;
		return;
	}
	waiter->flags &= WAIT_BEGAN_EARLIER;
	waiter->phase = PHASE_OVER;
}

SCHED_HOOK("sched_switch", wait_switch)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	bool preempted = ctx[0];
	struct waiter *waiter = next->pid ? waiter_of(next) : NULL;
	__u64 *settled_task = settled_here();

	if (!settled_task)
		return;
	if (prev->pid) {
		settle(settled_task, prev);
		switch_out(prev, preempted);
	}
	if (waiter && waiter->phase == PHASE_BLOCKED)
		switch_in(next, waiter);
	*settled_task = waiter && waiter->phase == PHASE_OVER ? 0 : (__u64)next;
}

SCHED_HOOK("sched_waking", wait_waking)
{
	struct task_struct *target = (void *)ctx[0], *task = bpf_get_current_task_btf();
	struct waiter *waiter = waiter_of(target);

	/* The waking may come just before a thread's first switch. */
	if (!waiter && is_traced(target))
		waiter = waiter_new(target);
	if (!waiter)
		return;
	waiter->waking_ns = clock_now();
	if (waiter->phase == PHASE_OVER)
		return;
	waiter->info.has_waker = true;
	waiter->info.in_interrupt = current_context() != CONTEXT_TASK;
	waiter->info.waker_pid = task_pid(task);
	waiter->info.waker_tid = task_tid(task);
	task_comm(waiter->info.waker_comm, task);
	waiter->woken_ns = waiter->waking_ns;
}

SYSCALL_HOOK("sys_exit", wait_return)
{
	__u64 *settled_task = settled_here();

	if (settled_task)
		settle(settled_task, bpf_get_current_task_btf());
}

SEC("tp_btf/sched_process_free")
int BPF_PROG(wait_forget, struct task_struct *task)
{
	__u64 key = (__u64)task;

	bpf_map_delete_elem(&waiters, &key);
	return 0;
}

/* The iterator works on a copy: the thread may wake at any moment. */
static struct waiter seen;

/* Whether the thread is in a wait that the iterator is asked for. */
static __always_inline struct waiter *waiter_asked(struct task_struct *task, __u32 question, __u64 since_ns)
{
	struct waiter *waiter = waiter_of(task);

	if (question == BLOCKED_AT_START) {
		if (!is_asleep(task) || (waiter && waiter->info.blocked_ns) || !(waiter = waiter_new(task)))
			return NULL;
		begin_wait(waiter, task, since_ns, WAIT_BEGAN_EARLIER);
		return waiter;
	}
	if (!waiter || waiter->phase != PHASE_BLOCKED || waiter->info.blocked_ns > since_ns)
		return NULL;
	return question == BLOCKED_NOW || waiter->announced_for != waiter->info.blocked_ns ? waiter : NULL;
}
