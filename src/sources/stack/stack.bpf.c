/*
 * Everything that takes stacks: the groups cpu and wait, and -k for syscalls, tracepoints and page faults.
 *
 * Context: any, and `find_blocked` sleeps. A stack is copied straight into the ring, and an interpreter's
 * frames into a slot that is taken atomically. `seen` serves only `find_blocked`, which ktape runs from
 * one thread.
 */
#include "sources/stack/sample.bpf.h"
#include "sources/stack/wait.bpf.h"

#include "bpf/faults.bpf.h"
#include "bpf/stack_id.bpf.h"
#include "syscall/decode/call_records.h"

/* By ABI; the last is for numbers past the table. */
const volatile bool call_wanted[CALL_ABI_COUNT][CALL_NUMBER_LIMIT + 1];
bool following; /* tracepoints */

/* What find_blocked is asked. */
__u32 question;
__u64 since_ns;

static __always_inline bool is_call_wanted(struct task_struct *task, __u64 number)
{
	barrier_var(number);
	if (number > CALL_NUMBER_LIMIT)
		number = CALL_NUMBER_LIMIT;
	return call_wanted[call_abi(task) & 1][number];
}

SYSCALL_HOOK("sys_enter", on_call)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!is_traced(task) || !is_call_wanted(task, (__u32)call_number(hook_regs(ctx, task))))
		return;
	__u64 id = stack_send_user(STACK_OF_CALL), *handed_on = call_stack_id_here();

	if (handed_on)
		*handed_on = id;
}

static __always_inline void send_tracepoint_stack(void *ctx, __u16 kind)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (following && is_traced(task) && !stack_send_both(ctx, kind, 0))
		stack_note_drop(task);
}

SEC("raw_tp")
int on_tracepoint(void *ctx)
{
	send_tracepoint_stack(ctx, STACK_OF_TRACEPOINT);
	return 0;
}

/* For memory:fault, whose own programs are attached after these and so run after them. */
static __always_inline int send_fault_stack(void *ctx)
{
	if (task_serves_faults(bpf_get_current_task_btf()))
		send_tracepoint_stack(ctx, STACK_OF_TRACEPOINT);
	return 0;
}

SEC("tp_btf/page_fault_user")
int on_user_fault(void *ctx)
{
	return send_fault_stack(ctx);
}

SEC("tp_btf/page_fault_kernel")
int on_kernel_fault(void *ctx)
{
	return send_fault_stack(ctx);
}

SEC("perf_event")
int on_counted_fault(void *ctx)
{
	return send_fault_stack(ctx);
}

/*
 * One program in two forms, as in bpf/hook.bpf.h. Were it skipped, an event would get an earlier call's
 * stack.
 */
SEC("raw_tp")
int on_call_tracepoint(void *ctx)
{
	send_tracepoint_stack(ctx, STACK_OF_CALL_TRACEPOINT);
	return 0;
}

SEC("tracepoint")
int on_classic_call_tracepoint(void *ctx)
{
	send_tracepoint_stack(ctx, STACK_OF_CALL_TRACEPOINT);
	return 1;
}

static __always_inline bool is_on_cpu(struct task_struct *task)
{
	return BPF_CORE_READ_BITFIELD_PROBED(STACK_TASK(task), on_cpu);
}

/*
 * The iterator writes a byte for each page that it sends, and so ktape can make it pause while it empties the
 * ring.
 */
static __always_inline void pace(struct seq_file *output, __u32 sent_sz)
{
	static const char marks[STACK_PAGES_MAX];
	__u64 pages = sent_sz / STACK_PAGE_SZ + 1;

	bpf_seq_write(output, marks, pages < sizeof(marks) ? pages : sizeof(marks));
}

/* Fails if the thread has run since its count was `switches`: the copy would mix two stacks. */
static __always_inline bool send_foreign_stack(struct seq_file *output, struct task_struct *task, __u16 kind,
					       __u64 switches)
{
	struct stack_copy copy;
	struct stack_record *record = stack_begin(&copy, task, sizeof(*record), true, true);

	if (!record)
		return false;
	stack_fill(&copy, record, task, kind, true);

	bool has_run = is_on_cpu(task) || switch_count(task) != switches;

	pace(output, record->walk_at);
	ring_close(record, has_run ? RING_PADDING : RING_COMMITTED);
	return !has_run;
}

SEC("iter.s/task")
int find_blocked(struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;
	struct waiter *waiter = NULL;

	if (!task || !is_traced(task))
		return 0;
	__u64 switches = switch_count(task);

	if (is_on_cpu(task))
		return 0;
	if (question == BLOCKED_IN_CALL ? !has_user_side(task) || !returns_as_it_is(task)
					: !(waiter = waiter_asked(task, question, since_ns)))
		return 0;
	bool sent = send_foreign_stack(ctx->meta->seq, task, waiter ? STACK_OF_WAIT : STACK_OF_BLOCKED_CALL,
				       switches);

	if (!waiter)
		return 0;
	bpf_probe_read_kernel(&seen, offsetof(struct waiter, kernel), waiter);
	seen.kernel_sz = bpf_get_task_stack(task, seen.kernel, sizeof(seen.kernel), 0);

	if (is_on_cpu(task) || switch_count(task) != switches) {
		/* It may have been switched in just before its wait was begun for it. */
		if (waiter->phase == PHASE_BLOCKED && (waiter->flags & WAIT_BEGAN_EARLIER))
			waiter->phase = PHASE_NONE;
		return 0;
	}
	/* One that is over but for want of a CPU will be reported as usual, unless the trace ends first. */
	bool over = seen.woken_ns > seen.info.blocked_ns;

	if (over && (question != BLOCKED_NOW || seen.woken_ns < seen.info.blocked_ns + min_wait_ns))
		return 0;
	seen.info.has_waker = over;
	seen.flags = (seen.flags & WAIT_BEGAN_EARLIER) | (sent ? WAIT_USER_CAME_EARLIER : WAIT_USER_LOST);
	waiter->announced_for = seen.info.blocked_ns;
	if (question == BLOCKED_AT_START && !(has_user_side(task) && returns_as_it_is(task))) {
		waiter->flags = seen.flags;
		waiter->stack_sent_for = seen.info.blocked_ns;
	}
	seen.info.ended_ns = over ? seen.woken_ns : 0;
	wait_send(&seen, task, clock_now(), WAIT_UNFINISHED, false);
	return 0;
}
