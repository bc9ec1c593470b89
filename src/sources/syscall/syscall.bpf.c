/*
 * The group syscall. A call's record is built in its thread's storage, and sent once, when the call ends.
 *
 * Context: tasks. Only a thread itself writes its storage, but for `announced` and `is_named`. Each program
 * has a slot of `scratches` on each CPU, and `seen` serves the one search that runs at a time.
 */
#include "arch/arch.bpf.h"
#include "bpf/hook.bpf.h"
#include "bpf/stack_id.bpf.h"
#include "sources/syscall/query.bpf.h"
#include "sources/syscall/send.bpf.h"
#include "sources/syscall/shortcuts.bpf.h"
#include "sources/syscall/tally.bpf.h"

#define SIGKILL 9
#define EINTR 4

/* 0 where no call of that number is wanted. */
const volatile __u16 plan_of_number[CALL_ABI_COUNT][CALL_NUMBER_LIMIT];
const volatile __u16 plan_of_others[CALL_ABI_COUNT];
const volatile bool keep_environment, with_stacks, with_ip;
const volatile bool meets_running_tasks; /* if not, the verifier is spared the code for them */
const volatile bool counts_at_entry;	 /* every plan is QUERY_CALL_AT_ENTRY, and on_exit is not loaded */
const volatile bool all_bare;		 /* every plan is QUERY_CALL_BARE */
struct call_plan plans[PLAN_COUNT_MAX];

bool recording;
__u64 started_ns; /* read after `recording` was set, so any call whose entry was not seen is older; or 0 */

/* What find_blocked is to report. */
struct blocked_search search;

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct syscall_task);
} threads SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, PLAN_COUNT_MAX);
	__type(key, struct variant_key);
	__type(value, __u32);
} variants SEC(".maps");

enum scratch_user {
	FOR_ENTER,
	FOR_EXIT,
	FOR_EXEC,
	FOR_SEARCH,
	SCRATCH_USER_COUNT
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, SCRATCH_USER_COUNT);
	__type(key, __u32);
	__type(value, struct scratch);
} scratches SEC(".maps");

static __always_inline struct scratch *scratch_for(__u32 user, struct syscall_task *thread)
{
	struct scratch *scratch = bpf_map_lookup_elem(&scratches, &user);

	if (scratch) {
		scratch->task = thread->record.call.task;
		scratch->word_sz = thread->record.abi ? 4 : 8;
		scratch->foreign = user == FOR_SEARCH;
	}
	return scratch;
}

static __always_inline const struct call_plan *plan_at(__u32 index)
{
	return &plans[index % PLAN_COUNT_MAX];
}

static __always_inline __u32 first_plan(__u32 abi, __u64 number)
{
	barrier_var(number);
	return number < CALL_NUMBER_LIMIT ? plan_of_number[abi & 1][number] : plan_of_others[abi & 1];
}

static __always_inline void thread_init(struct syscall_task *thread, struct task_struct *task)
{
	thread->name.pid = task_pid(task);
	thread->name.tid = task_tid(task);
	thread->is_named = false;
	thread->record.call = (struct call_head){
		.task = (__u64)task,
		/*
		 * Unlike that of an earlier task at this address, whose last parts the reader may still hold.
		 */
		.serial = clock_now(),
		.kind = CALL_ENDED,
	};
}

/* Only traced tasks have storage. */
static __always_inline struct syscall_task *known_thread(struct task_struct *task)
{
	return bpf_task_storage_get(&threads, task, NULL, 0);
}

static __always_inline struct syscall_task *new_thread(struct task_struct *task)
{
	struct syscall_task *thread =
		bpf_task_storage_get(&threads, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);

	if (thread)
		thread_init(thread, task);
	return thread;
}

/* For socketcall, ipc and their like, whose arguments are not in the usual registers. */
__noinline int move_args(struct syscall_task *thread, const struct call_plan *plan, int foreign)
{
	if (!thread || !plan)
		return 0;
	__u64 moved[CALL_ARG_COUNT];
	long failed = 0;

	for (int i = 0; i < CALL_ARG_COUNT; i++) {
		__u8 from = plan->arg_from[i];
		__u32 word = 0;

		if (from & ARG_IN_MEMORY(0, 0))
			failed |= foreign |
				  bpf_probe_read_user(&word, 4,
						      (void *)operand(thread, from >> 4) + (from & 15) * 4);
		else
			word = operand(thread, from);
		moved[i] = word;
	}
	__builtin_memcpy(thread->operands, moved, sizeof(moved));
	if (failed)
		thread->record.call.flags |= CALL_ARGS_UNREADABLE;
	return 0;
}

__noinline int choose_variant(struct syscall_task *thread, int foreign)
{
	if (!thread)
		return 0;
	for (int depth = 0; depth < 4; depth++) {
		const struct call_plan *plan = plan_at(thread->record.plan);

		if (plan->flags & PLAN_MOVES_ARGS)
			move_args(thread, plan, foreign);
		if (!(plan->flags & PLAN_HAS_VARIANTS) || (thread->record.call.flags & CALL_ARGS_UNREADABLE))
			break;
		struct variant_key key = { .plan = thread->record.plan,
					   .value = operand(thread, plan->variant_arg) & plan->variant_mask };
		__u32 *variant = bpf_map_lookup_elem(&variants, &key);

		if (!variant)
			break;
		thread->record.plan = *variant;
	}
	return 0;
}

/* These run the steps that `chosen` has a bit for. */

__noinline int copy_inputs(struct syscall_task *thread, __u32 user, __u32 chosen)
{
	if (!thread)
		return 0;
	struct scratch *scratch = scratch_for(user, thread);

	if (scratch)
		run_entry_steps(thread, scratch, plan_at(thread->record.plan), chosen);
	return 0;
}

__noinline int copy_outputs(struct syscall_task *thread, __u32 chosen)
{
	if (!thread)
		return 0;
	struct scratch *scratch = scratch_for(FOR_EXIT, thread);

	if (scratch)
		run_exit_steps(thread, scratch, plan_at(thread->record.plan), chosen);
	return 0;
}

static __always_inline bool has_args(const struct syscall_task *thread)
{
	return !(thread->record.call.flags & CALL_ARGS_UNREADABLE);
}

static __always_inline bool is_bare(const struct syscall_task *thread)
{
	return all_bare || call_has_query_flag(thread, QUERY_CALL_BARE);
}

static __always_inline bool is_timed(const struct syscall_task *thread)
{
	return !call_has_query_flag(thread, QUERY_CALL_UNTIMED);
}

static __always_inline void add_stack_id(struct syscall_task *thread)
{
	struct call_item_head *item = small_item(thread);
	__u64 *id = call_stack_id_here();

	if (item && id) {
		*item = (struct call_item_head){ .key = *id, .kind = ITEM_STACK };
		item_keep(thread, 0);
	}
}

static __always_inline void add_ip(struct syscall_task *thread, struct pt_regs *regs)
{
	struct call_item_head *item = small_item(thread);

	if (item) {
		*item = (struct call_item_head){ .key = regs_ip(regs), .kind = ITEM_IP };
		item_keep(thread, 0);
	}
}

/* Returns the call's plan, or NULL if it is not wanted after all. */
static __always_inline const struct call_plan *begin_call(struct syscall_task *thread, struct pt_regs *regs,
							  __u32 abi, __u32 index, const __u32 user)
{
	struct call_record *record = &thread->record;
	const struct call_plan *plan = plan_at(index);

	record->call.serial++;
	record->call.flags = 0;
	thread->failed_steps = thread->parts_sz = 0;
	record->number = call_number(regs);
	record->abi = abi;
	record->plan = index;
	call_read_args(thread->operands, regs, abi);
	if (plan->flags & (PLAN_MOVES_ARGS | PLAN_HAS_VARIANTS)) {
		choose_variant(thread, user == FOR_SEARCH);
		plan = plan_at(record->plan);
	}
	if (!(plan->flags & PLAN_WANTED))
		return NULL;
	if (plan->flags & PLAN_READS_STACK)
		thread->operands[0] = regs_sp(regs);
	if (query_config.is_on && (user != FOR_ENTER || !has_args(thread)))
		query_pass_call(thread);
	else if (query_config.is_on && query_enter_call(thread, plan))
		return NULL;
	__builtin_memcpy(__builtin_assume_aligned(thread->data, 8), thread->operands,
			 CALL_ARG_COUNT * sizeof(__u64));
	record->arg_count = plan->arg_count;
	thread->data_sz = plan->arg_count * sizeof(__u64);
	if (with_stacks && user == FOR_ENTER)
		add_stack_id(thread);
	if (with_ip)
		add_ip(thread, regs);
	if (!plan->entry_step_count || !has_args(thread) || (user != FOR_SEARCH && is_bare(thread)))
		return plan;
	struct scratch *scratch = user == FOR_ENTER ? scratch_for(user, thread) : NULL;
	__u32 left = scratch ? try_entry_steps(thread, scratch, plan) : ~0U;

	if (left)
		copy_inputs(thread, user, left);
	return plan;
}

SYSCALL_HOOK("sys_enter", on_enter)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!is_traced(task) || !recording)
		return;
	struct pt_regs *regs = hook_regs(ctx, task);
	__u32 abi = call_abi(task), index = first_plan(abi, (__u32)call_number(regs));

	if (!index)
		return;
	struct syscall_task *thread = known_thread(task);

	/* Without storage the call is seen again at its exit, and counted there. */
	if (!thread && !(thread = new_thread(task)))
		return;
	const struct call_plan *plan = begin_call(thread, regs, abi, index, FOR_ENTER);

	if (!plan) {
		thread->in_call = CALL_SKIPPED;
		return;
	}
	bool is_whole = (plan->flags & PLAN_NO_RETURN) || counts_at_entry;

	thread->record.start_ns = is_whole || is_timed(thread) ? clock_now() : 0;
	if (is_whole) {
		thread->record.call.time_ns = thread->record.start_ns;
		thread->record.call.flags |= CALL_NO_RESULT;
		send_call(thread, task);
	} else {
		store_release(&thread->in_call, CALL_OPEN);
	}
}

/* For a task that has had no call since the trace began: a time at which its call was already under way. */
static __always_inline __u64 under_way_since(struct task_struct *task)
{
	/* One that was moved into the cgroup may have begun its call at any time before that. */
	bool was_watched = config.scope != SCOPE_CGROUP || has_mark(task, TRACED_FOUND_IN_CALL);

	return was_watched && started_ns ? started_ns : clock_now();
}

/*
 * An exit with no entry: the call began before the trace did, or seccomp took it over, or the kernel skipped
 * the program, or it is no call. Its length is not known.
 */
static __always_inline struct syscall_task *
begin_at_exit(struct syscall_task *thread, struct task_struct *task, struct pt_regs *regs, long result)
{
	__u32 abi = call_abi(task), index = first_plan(abi, (__u32)call_number(regs));
	bool first = !thread;

	if (call_number(regs) == -1 || !is_traced(task))
		return NULL;
	if (!thread && !(thread = new_thread(task))) {
		if (index)
			loss_add(&lost, DROP_TABLE_FULL);
		return NULL;
	}
	bool is_child = first && !result && (plan_at(index)->flags & PLAN_FORKS);

	if (!index || is_child || (first && has_mark(task, TRACED_COMMAND)) ||
	    !begin_call(thread, regs, abi, index, FOR_EXIT))
		return NULL;
	thread->record.start_ns = first ? under_way_since(task) : clock_now();
	thread->record.call.flags |= CALL_BEGAN_EARLIER;
	return thread;
}

/* The kernel has skipped the open call's exit, and the entry of the one that ends now. */
static __always_inline bool is_another_call(const struct syscall_task *thread, struct pt_regs *regs)
{
	return call_number(regs) != thread->record.number && call_number(regs) != -1;
}

static __always_inline bool ends_in_death(struct task_struct *task, long result)
{
	return (result == -EINTR || (result <= -ERESTARTSYS && result >= -ERESTART_RESTARTBLOCK)) &&
	       (task->pending.signal.sig[0] & (1 << (SIGKILL - 1)));
}

static __always_inline void finish_call(struct syscall_task *thread, struct task_struct *task, __u32 in_call)
{
	struct call_record *record = &thread->record;
	const struct call_plan *plan = plan_at(record->plan);

	/* Read again: the kernel has touched the page by now, and we cannot fault it in ourselves. */
	if (!all_bare && thread->failed_steps && in_call != CALL_EXECED)
		copy_inputs(thread, FOR_EXIT, thread->failed_steps);
	if (plan->step_count > plan->entry_step_count && has_args(thread) && !is_bare(thread)) {
		struct scratch *scratch = scratch_for(FOR_EXIT, thread);
		__u32 left = scratch ? try_exit_steps(thread, scratch, plan) : 0;

		if (left)
			copy_outputs(thread, left);
	}
	/* The merge must not put a call before its parts. */
	if (thread->parts_sz)
		record->call.time_ns = clock_now();
	if (!is_timed(thread))
		record->start_ns = record->call.time_ns = clock_now();
	if (!try_send_call(thread, task))
		send_call(thread, task);
}

/* A call of its own, since on_exit has no stack to spare on Linux 6.1. */
static __noinline void tally_call(struct task_struct *task, struct pt_regs *regs)
{
	__u32 abi = call_abi(task), number = call_number(regs);
	long result = call_result(regs);

	if (call_number(regs) == -1 || !is_traced(task))
		return;
	struct tally_record *tally = known_tally(task);
	bool is_child = !tally && !result && (plan_at(first_plan(abi, number))->flags & PLAN_FORKS);

	if (!tally && !(tally = new_tally(task)))
		loss_add(&lost, DROP_TABLE_FULL);
	else if (!is_child)
		tally_add(tally, abi, number, abi ? (__s32)result : result);
}

SYSCALL_HOOK("sys_exit", on_exit)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!may_have_been_traced(task) || !recording)
		return;
	struct pt_regs *regs = hook_regs(ctx, task);

	if (only_tallies) {
		tally_call(task, regs);
		return;
	}
	struct syscall_task *thread = known_thread(task);
	__u32 in_call = thread ? thread->in_call : CALL_NONE;
	long result = call_result(regs);

	if (thread)
		store_release(&thread->in_call, CALL_NONE);
	if (in_call == CALL_SKIPPED)
		return;
	if (in_call == CALL_NONE || (in_call == CALL_OPEN && is_another_call(thread, regs)))
		thread = begin_at_exit(thread, task, regs, result);
	if (!thread)
		return;
	struct call_record *record = &thread->record;

	if (is_timed(thread))
		record->call.time_ns = clock_now();
	record->result = record->abi && (__u32)result >= (__u32)-ERRNO_MAX ? (__s32)result : result;
	thread->operands[FROM_RESULT] = record->result;
	if (ends_in_death(task, result))
		record->call.flags |= CALL_NO_RESULT;
	if (!query_config.is_on || !query_leave_call(thread, task))
		finish_call(thread, task, in_call);
	if (in_call == CALL_EXECED)
		thread_init(thread, task);
}

struct memory_range {
	struct syscall_task *thread;
	struct scratch *scratch;
	__u64 start, end;
	int kind;
};

static long add_piece(__u32 index, struct memory_range *range)
{
	__u64 at = range->start + (__u64)index * ITEM_PIECE_SZ;

	if (at >= range->end)
		return 1;
	add_memory(range->thread, range->scratch, at, lesser(range->end - at, ITEM_PIECE_SZ), range->kind);
	return 0;
}

/* A job would do this too, but make the verifier go through every other kind of job once more. */
static __always_inline void add_range(struct syscall_task *thread, struct scratch *scratch, __u64 start,
				      __u64 end, int kind)
{
	struct memory_range range = {
		.thread = thread,
		.scratch = scratch,
		.start = start,
		.end = end,
		.kind = kind,
	};

	bpf_loop(PARTS_SZ_MAX / ITEM_PIECE_SZ, add_piece, &range, 0);
}

TASK_HOOK("sched/sched_process_exec", on_exec)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct syscall_task *thread = known_thread(task);

	if (!thread)
		return;
	if (thread->in_call == CALL_OPEN) {
		thread->in_call = CALL_EXECED;
		return;
	}
	/* The exit will bear the number of the new program's execve, which may be wanted. */
	thread_init(thread, task);
	thread->in_call = CALL_SKIPPED;
}

/*
 * The old memory is gone. What could not be read of it is taken from the kernel's copies, which only this
 * form of program can reach. If it is skipped, those arguments stay unreadable.
 */
SEC("tp_btf/sched_process_exec")
int BPF_PROG(recover_exec_args, struct task_struct *task, int old_tid, struct linux_binprm *binary)
{
	struct syscall_task *thread = known_thread(task);

	if (all_bare || !thread || thread->in_call < CALL_OPEN || !thread->failed_steps)
		return 0;
	struct scratch *scratch = scratch_for(FOR_EXEC, thread);

	if (!scratch)
		return 0;
	long size = bpf_probe_read_kernel_str(payload_of(scratch), PATH_SZ_MAX + 64, binary->filename);

	thread->failed_steps = scratch->at_exit = 0;
	if (size > 0) {
		item_fill(&part_of(scratch)->item, scratch, ITEM_EXEC_PATH, 0, !!binary->fdpath, size - 1);
		add_staged(thread, scratch);
	}
	if (binary->interp != binary->filename)
		thread->record.call.flags |= CALL_RAN_SCRIPT;
	add_range(thread, scratch, task->mm->arg_start, task->mm->arg_end, ITEM_EXEC_ARGS);
	if (keep_environment)
		add_range(thread, scratch, task->mm->env_start, task->mm->env_end, ITEM_EXEC_ENVIRONMENT);
	return 0;
}

TASK_HOOK("sched/sched_process_exit", on_task_exit)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct syscall_task *thread = known_thread(task);

	if (only_tallies)
		tally_exit(task);
	if (!thread)
		return;
	struct call_record *record = &thread->record;

	record->call.time_ns = clock_now();
	if (recording && thread->in_call >= CALL_OPEN) {
		record->start_ns = record->start_ns ?: record->call.time_ns;
		record->call.flags |= CALL_NO_RESULT;
		send_call(thread, task);
	}
	thread->in_call = CALL_NONE;
	record->call.kind = CALL_TASK_GONE;
	ring_send(RING_OF(ring), record, sizeof(record->call));
}

/* The search works on a copy: the thread may wake at any moment. Only one search runs at a time. */
static struct syscall_task seen;

static __always_inline bool see_known(struct syscall_task *thread)
{
	__u32 serial = thread->record.call.serial;

	if (thread->in_call < CALL_OPEN || thread->record.start_ns > search.begun_before_ns ||
	    (thread->announced == serial && !search.stopped_ns))
		return false;
	order_loads();
	bpf_probe_read_kernel(&seen, sizeof(seen), thread);
	seen.record.call.time_ns = search.stopped_ns ?: clock_now();
	order_loads();
	if (thread->in_call < CALL_OPEN || thread->record.call.serial != serial)
		return false;
	thread->announced = serial;
	/* The name that is sent from here may not be the one that the thread last sent. */
	thread->is_named = seen.is_named = false;
	seen.record.start_ns = seen.record.start_ns ?: seen.record.call.time_ns;
	if (is_bare(&seen)) {
		copy_inputs(&seen, FOR_SEARCH, ~0U);
		seen.record.call.flags |= CALL_MEMORY_UNREAD;
	}
	return true;
}

static __always_inline bool see_unknown(struct task_struct *task)
{
	struct pt_regs *regs = user_regs(task);

	if (!meets_running_tasks || !search.with_earlier || !task->__state ||
	    (task->flags & (PF_KTHREAD | PF_IO_WORKER | PF_EXITING)) || !is_traced(task) ||
	    !call_is_under_way(regs))
		return false;
	__u32 abi = call_abi(task), index = first_plan(abi, (__u32)call_number(regs));

	thread_init(&seen, task);
	forget_files(&seen);
	if (!index || !begin_call(&seen, regs, abi, index, FOR_SEARCH))
		return false;
	if (config.scope == SCOPE_CGROUP && search.is_first)
		bpf_map_update_elem(&traced, &seen.record.call.task, &(__u32){ TRACED_FOUND_IN_CALL },
				    BPF_NOEXIST);
	seen.record.start_ns = under_way_since(task);
	seen.record.call.time_ns = clock_now();
	seen.record.call.flags |= CALL_BEGAN_EARLIER | CALL_MEMORY_UNREAD;
	return true;
}

SEC("iter/task")
int find_blocked(struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;

	if (!task)
		return 0;
	struct syscall_task *thread = known_thread(task);

	if (thread ? !see_known(thread) : !see_unknown(task))
		return 0;
	seen.record.call.kind = CALL_UNFINISHED;
	send_call(&seen, task);
	return 0;
}
