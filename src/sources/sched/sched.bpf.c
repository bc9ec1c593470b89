/*
 * The group sched, and the state dump.
 *
 * Context: the scheduler's, with interrupts off. Only `on_switch` uses `occupants`.
 */
#include "bpf/hook.bpf.h"
#include "bpf/task_state.bpf.h"
#include "sources/group/group.bpf.h"
#include "sources/sched/records.h"

struct task_struct___sched {
	struct thread_info___sched {
		__u32 cpu;
	} __attribute__((preserve_access_index)) thread_info;
	int exit_state;
	int on_cpu;
} __attribute__((preserve_access_index));

#define SCHED(task) ((struct task_struct___sched *)(task))

static __always_inline struct sched_record *begin(struct task_struct *task, __u16 kind,
						  struct task_struct *other)
{
	struct sched_record *record = record_begin(sizeof(*record), task, kind);

	if (record) {
		record->other_pid = task_pid(other);
		record->other_tid = task_tid(other);
		task_comm(record->other_comm, other);
	}
	return record;
}

/* A thread gives up its ids in a PID namespace before its last switch, so the one before keeps them. */
struct occupant {
	__u64 task;
	__s32 pid, tid;
};

PER_CPU(struct occupant, occupants)

static __always_inline void pass_ids_on(struct sched_record *record, struct task_struct *prev,
					struct task_struct *next)
{
	struct occupant *occupant = occupants_here();

	if (!occupant)
		return;
	if (record->head.tid == OUTSIDE_ID && occupant->task == (__u64)prev) {
		record->head.pid = occupant->pid;
		record->head.tid = occupant->tid;
	}
	*occupant =
		(struct occupant){ .task = (__u64)next, .pid = record->other_pid, .tid = record->other_tid };
}

SCHED_HOOK("sched_switch", on_switch)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	bool preempted = ctx[0];
	__u32 bits = ctx[3];

	if (!interrupts_traced(prev) && !is_traced(next))
		return;
	struct sched_record *record = begin(prev, SCHED_SWITCH, next);

	if (!record)
		return;
	/* A pending signal keeps a task runnable, and older kernels then pass the state that it asked for. */
	record->state = preempted || !prev->__state ? STATE_RUNNABLE
						    : state_from_bits(bits | SCHED(prev)->exit_state);
	if (config.pid_level)
		pass_ids_on(record, prev, next);
	record_end(record);
}

static __always_inline int wake(struct task_struct *target, enum task_state state)
{
	struct task_struct *task = bpf_get_current_task_btf();
	bool wakes_traced = is_traced(target);

	if (!wakes_traced && !is_traced(task))
		return 0;
	enum cpu_context cause = waking_context(target);

	if (!wakes_traced && cause != CONTEXT_TASK)
		return 0;
	struct sched_record *record = begin(task, SCHED_WAKING, target);

	if (!record)
		return 0;
	record->state = state;
	record->cause = cause;
	record->in_interrupt = cause != CONTEXT_TASK;
	return record_end(record);
}

SCHED_HOOK("sched_waking", on_waking)
{
	struct task_struct *target = (void *)ctx[0];

	wake(target, state_from_bits(target->__state));
}

SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(on_first_waking, struct task_struct *target)
{
	return wake(target, STATE_NEW);
}

SEC("tp_btf/sched_migrate_task")
int BPF_PROG(on_migrate, struct task_struct *target, int to_cpu)
{
	__u32 from_cpu = SCHED(target)->thread_info.cpu;

	if (from_cpu == to_cpu || !is_traced(target))
		return 0;
	struct sched_record *record = begin(bpf_get_current_task_btf(), SCHED_MIGRATE, target);

	if (!record)
		return 0;
	record->from_cpu = from_cpu;
	record->to_cpu = to_cpu;
	return record_end(record);
}

static __always_inline int dump(struct task_struct *task)
{
	struct sched_record *record = begin(task, SCHED_STATE, task->real_parent);

	if (!record)
		return 0;
	record->head.cpu = SCHED(task)->thread_info.cpu;
	record->running = BPF_CORE_READ_BITFIELD_PROBED(SCHED(task), on_cpu) != 0;
	record->state =
		record->running ? STATE_RUNNABLE : state_from_bits(task->__state | SCHED(task)->exit_state);
	return record_end(record);
}

SEC("iter/task")
int dump_tasks(struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;

	return task && is_traced(task) ? dump(task) : 0;
}

/* ktape runs this on each CPU, for the occupants that dump_tasks does not meet. */
SEC("raw_tp")
int dump_cpu(void *ctx)
{
	struct task_struct *task = bpf_get_current_task_btf();

	return !task->pid || is_ktape(task) || task_tid(task) == OUTSIDE_ID ? dump(task) : 0;
}

bool command_dumped;

/* A command is traced only from its execve on, which comes after the dump. */
TASK_HOOK("sched/sched_process_exec", dump_command)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (command_dumped || !has_mark(task, TRACED_COMMAND) || !is_traced(task))
		return;
	command_dumped = true;
	dump(task);
}
