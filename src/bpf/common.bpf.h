/* What every program needs: who is traced, the head of a record, and counting what was lost. */
#pragma once

#include "bpf/kernel.bpf.h"

#include "bpf/records.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

#ifdef OWNS_CONFIG
struct shared_config config;
#else
const volatile struct shared_config config;
#endif

/*
 * One map for all objects. It is keyed by address since an exec from a second thread changes a tid, and
 * it is no task storage since on 6.1 that reads as empty in some interrupts.
 */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 131072);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u64);
	__type(value, __u32);
} traced SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1 << TRACED_SLOT_BITS);
	__type(key, __u32);
	__type(value, struct traced_slot);
} traced_slots SEC(".maps");

/* Defines a map with one value for each CPU, and NAME_here(), which gives this CPU's or NULL. */
#define PER_CPU(value_type, name) \
	struct { \
		__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY); \
		__uint(max_entries, 1); \
		__type(key, __u32); \
		__type(value, value_type); \
	} name SEC(".maps"); \
	static __always_inline value_type *name##_here(void) \
	{ \
		__u32 key = 0; \
\
		return bpf_map_lookup_elem(&name, &key); \
	}

/* CLOCK_MONOTONIC as ktape reads it. The helper knows nothing of time namespaces. */
static __always_inline __u64 clock_now(void)
{
	return bpf_ktime_get_ns() + config.clock_offset_ns;
}

/* Returns its size with the NUL, or an error. For an empty one, Linux before 6.16 may return 0. */
static __always_inline long read_user_string(void *to, __u32 room_sz, __u64 address)
{
	return bpf_probe_read_user_str(to, room_sz, (void *)address) ?: 1;
}

/* Adds a word to a hash. */
static __always_inline __u64 mix(__u64 hash, __u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 29);
}

static __always_inline __u32 *traced_entry(struct task_struct *task)
{
	__u64 key = (__u64)task;

	return bpf_map_lookup_elem(&traced, &key);
}

static __always_inline struct traced_slot *traced_slot_of(struct task_struct *task)
{
	__u32 key = (as_number((__u64)task) * 0x9e3779b97f4a7c15ULL) >> (64 - TRACED_SLOT_BITS);

	return bpf_map_lookup_elem(&traced_slots, &key);
}

/* In SCOPE_TASKS. */
static __always_inline bool is_tracked(struct task_struct *task)
{
	const struct traced_slot *slot = traced_slot_of(task);

	return slot && slot->count && (slot->task == (__u64)task || traced_entry(task));
}

/* Whether the task can have state from an earlier event: one that has left a cgroup can. */
static __always_inline bool may_have_been_traced(struct task_struct *task)
{
	return config.scope != SCOPE_TASKS || is_tracked(task);
}

static __always_inline bool has_mark(struct task_struct *task, __u32 mark)
{
	__u32 *marks = traced_entry(task);

	return marks && (*marks & mark);
}

static __always_inline bool in_target_cgroup(struct task_struct *task)
{
	__u64 groups = PEEK(struct task_struct, task, cgroups),
	      group = PEEK(struct css_set, groups, dfl_cgrp);

	if ((int)PEEK(struct cgroup, group, level) < (int)config.cgroup_level)
		return false;
	__u64 ancestors = group + bpf_core_field_offset(struct cgroup, ancestors);
	__u64 ancestor = peek_word(ancestors + config.cgroup_level * sizeof(void *));
	__u64 node = PEEK(struct cgroup, ancestor, kn);

	return PEEK(struct kernfs_node, node, id) == config.cgroup_id;
}

static __always_inline bool is_ktape(struct task_struct *task)
{
	__u64 leader = PEEK(struct task_struct, task, group_leader);

	return leader == config.own_leader || (leader == config.held_command && has_mark(task, TRACED_HELD));
}

/* Safe in an interrupt, and for any task. */
static __always_inline bool is_traced(struct task_struct *task)
{
	if (config.scope == SCOPE_TASKS)
		return is_tracked(task);
	return !is_ktape(task) && (config.scope == SCOPE_ALL || in_target_cgroup(task));
}

/*
 * Forks are seen at sched_wakeup_new, which runs in the parent with interrupts off and so is never skipped.
 * io_uring's threads come by there too.
 */
static __always_inline bool is_forked(struct task_struct *child)
{
	return !(child->flags & PF_IO_WORKER);
}

/* bpf_get_ns_current_pid_tgid fails for a task of a nested namespace, and serves no other task. */
static __always_inline __s32 pid_number(struct pid *pid)
{
	struct upid *upid = (void *)&pid->numbers[0] + config.pid_level * bpf_core_type_size(struct upid);

	if (!pid || BPF_CORE_READ(pid, level) < config.pid_level ||
	    (__u64)BPF_CORE_READ(upid, ns) != config.pid_namespace)
		return OUTSIDE_ID;
	return BPF_CORE_READ(upid, nr);
}

/* These take a pointer that the kernel has typed: an argument, or bpf_get_current_task_btf(). */
static __always_inline __s32 task_tid(struct task_struct *task)
{
	/* The idle task is 0 in every namespace. */
	return config.pid_level && task->pid ? pid_number(BPF_CORE_READ(task, thread_pid)) : task->pid;
}

static __always_inline __s32 task_pid(struct task_struct *task)
{
	return config.pid_level && task->pid ? pid_number(BPF_CORE_READ(task, group_leader, thread_pid))
					     : task->tgid;
}

static __always_inline void task_comm(char *comm, struct task_struct *task)
{
	((__u64 *)comm)[0] = ((__u64 *)task->comm)[0];
	((__u64 *)comm)[1] = ((__u64 *)task->comm)[1];
}

static __always_inline void head_fill(struct record_head *head, struct task_struct *task, __u16 kind)
{
	head->pid = task_pid(task);
	head->tid = task_tid(task);
	head->kind = kind;
	head->cpu = bpf_get_smp_processor_id();
	head->flags = 0;
	task_comm(head->comm, task);
	head->time_ns = clock_now();
}

static __always_inline void loss_add(struct loss *loss, const enum drop_reason reason)
{
	struct drop_count *drops = &loss->by_reason[reason];
	__u64 now_ns = clock_now();

	if (drops->count == drops->reported)
		drops->first_ns = now_ns;
	drops->last_ns = now_ns;
	__sync_fetch_and_add(&drops->count, 1);
}
