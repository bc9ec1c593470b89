/*
 * Keeps the maps `traced` and `traced_slots`. It is loaded first and goes last.
 *
 * Context: `inherit` and `watch_command` run under the kernel's locks, `forget` in an RCU callback, and
 * `count_exit` in a task, where it can be skipped: target.c counts that as an exit. The others run when ktape
 * asks, one at a time, and they alone write `config` and `iteration`, but for the held command.
 */
#define OWNS_CONFIG
#include "bpf/common.bpf.h"

#include "target/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct time_namespace {
	struct timens_offsets {
		struct timespec64 monotonic;
	} offsets;
};

/* Of kernel/tracepoint.c. It gained srcu_gp when tracepoints ceased to turn preemption off. */
struct tp_transition_snapshot {
	unsigned long rcu, srcu_gp;
};

#pragma clang attribute pop

struct target_id targets[TARGET_IDS_MAX];
__u32 target_count;
struct task_iteration iteration;
struct loss untracked; /* tasks that did not fit in the map */
__u64 exits;	       /* of traced tasks: no iteration is needed while this stands still */
__u64 command_task;
__u8 command_got[32]; /* by signal */
bool tracepoints_stop_preemption;

static __always_inline bool track(struct task_struct *task, __u32 flags)
{
	__u64 key = (__u64)task;
	long failed = bpf_map_update_elem(&traced, &key, &flags, BPF_NOEXIST);

	if (failed && !traced_entry(task))
		loss_add(&untracked, DROP_TABLE_FULL);
	struct traced_slot *slot = traced_slot_of(task);

	if (slot && !failed) {
		slot->task = key;
		__sync_fetch_and_add(&slot->count, 1);
	}
	return !failed;
}

static __always_inline __s64 clock_offset(struct task_struct *task)
{
	if (!bpf_core_field_exists(struct time_namespace, offsets))
		return 0;
	struct time_namespace *namespace = BPF_CORE_READ(task, nsproxy, time_ns);

	return BPF_CORE_READ(namespace, offsets.monotonic.tv_sec) * 1000000000 +
	       BPF_CORE_READ(namespace, offsets.monotonic.tv_nsec);
}

/* ktape runs this on itself. */
SEC("raw_tp")
int find_self(void *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	__u32 level = BPF_CORE_READ(pid, level);
	struct upid *upid = (void *)&pid->numbers[0] + level * bpf_core_type_size(struct upid);

	config.own_leader = (__u64)BPF_CORE_READ(task, group_leader);
	config.pid_level = level;
	config.pid_namespace = (__u64)BPF_CORE_READ(upid, ns);
	config.root_dentry = (__u64)BPF_CORE_READ(task, fs, root.dentry);
	config.root_mount =
		(__u64)BPF_CORE_READ(task, fs, root.mnt) - bpf_core_field_offset(struct mount, mnt);
	config.clock_offset_ns = clock_offset(task);
	tracepoints_stop_preemption = bpf_core_field_exists(struct tp_transition_snapshot, rcu) &&
				      !bpf_core_field_exists(struct tp_transition_snapshot, srcu_gp);
	return 0;
}

/* ktape runs this on a descriptor of the cgroup: inside a cgroup namespace no path tells its depth. */
SEC("raw_tp")
int find_cgroup(struct bpf_raw_tracepoint_args *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	struct file *file = (void *)peek_word((__u64)(BPF_CORE_READ(task, files, fdt, fd) + ctx->args[0]));
	struct kernfs_node *node = BPF_CORE_READ(file, f_path.dentry, d_inode, i_private);
	struct cgroup *group = BPF_CORE_READ(node, priv);

	config.cgroup_id = BPF_CORE_READ(node, id);
	config.cgroup_level = BPF_CORE_READ(group, level);
	return 0;
}

/* The command runs this on itself, as its last call before execve. */
SEC("raw_tp")
int track_self(struct bpf_raw_tracepoint_args *ctx)
{
	command_task = bpf_get_current_task();
	__u32 *held = traced_entry((void *)command_task);

	if (held)
		*held = TRACED_COMMAND;
	else if (ctx->args[0])
		track((void *)command_task, TRACED_COMMAND);
	return 0;
}

SEC("tp_btf/signal_generate")
int BPF_PROG(watch_command, int signal, void *info, struct task_struct *task)
{
	__u64 index = signal;

	barrier_var(index);
	if (index < sizeof(command_got) && (__u64)BPF_CORE_READ(task, group_leader) == command_task)
		command_got[index] = true;
	return 0;
}

SEC("tp_btf/sched_process_exit")
int BPF_PROG(count_exit, struct task_struct *task)
{
	if (traced_entry(task))
		__sync_fetch_and_add(&exits, 1);
	return 0;
}

SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(inherit, struct task_struct *child)
{
	struct task_struct *parent = bpf_get_current_task_btf();

	if (!is_forked(child))
		return 0;
	if (config.follow && traced_entry(parent))
		track(child, 0);
	/* The one process that ktape starts from here on is the command. */
	if (config.scope != SCOPE_TASKS && child->pid == child->tgid && is_ktape(parent) &&
	    track(child, TRACED_HELD))
		config.held_command = (__u64)BPF_CORE_READ(child, group_leader);
	return 0;
}

/* Not at exit: a task's last signal and switch come after that. */
SEC("tp_btf/sched_process_free")
int BPF_PROG(forget, struct task_struct *task)
{
	__u64 key = (__u64)task;
	struct traced_slot *slot = traced_slot_of(task);

	if (!slot || bpf_map_delete_elem(&traced, &key))
		return 0;
	__sync_val_compare_and_swap(&slot->task, as_number(key), 0);
	__sync_fetch_and_add(&slot->count, -1);
	return 0;
}

struct target_search {
	__s32 pid, tid;
	bool found;
};

static long match_target(__u32 index, struct target_search *search)
{
	struct target_id *target = &targets[index % TARGET_IDS_MAX];

	if (target->id == search->tid || (target->whole_process && target->id == search->pid))
		search->found = target->found = true;
	return 0;
}

SEC("iter/task")
int iterate_tasks(struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;

	if (!task || is_ktape(task))
		return 0;
	if (task->flags & PF_EXITING) {
		iteration.dying += traced_entry(task) && !(task->__state & TASK_DEAD);
		return 0;
	}
	if (iteration.mark_targets) {
		struct target_search search = { .pid = task_pid(task), .tid = task_tid(task) };

		bpf_loop(target_count, match_target, &search, 0);
		if (search.found ||
		    (iteration.mark_children && traced_entry(BPF_CORE_READ(task, real_parent))))
			iteration.marked += track(task, 0);
	}
	if (iteration.list_tasks && is_traced(task)) {
		struct listed_task listed = { .pid = task_pid(task),
					      .tid = task_tid(task),
					      .is_kernel_thread = !!(task->flags & PF_KTHREAD) };

		BPF_CORE_READ_INTO(&listed.comm, task, comm);
		bpf_seq_write(ctx->meta->seq, &listed, sizeof(listed));
	}
	iteration.alive += !!traced_entry(task);
	return 0;
}
