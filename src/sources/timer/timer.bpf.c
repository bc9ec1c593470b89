/*
 * The group timer. A timer expires on top of any task, so it counts as the task's that armed it.
 *
 * Context: any. Each word of `expiring` is written by one program, with one store.
 */
#include "sources/group/group.bpf.h"

#include "sources/timer/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct timer_list {
	void *function;
};

struct hrtimer {
	void *function;
};

struct itimerspec64 {
	struct timespec64 it_interval, it_value;
};

struct hlist_node {
	struct hlist_node *next;
};

struct pid___tasks {
	struct hlist_head {
		struct hlist_node *first;
	} tasks[1];
};

struct task_struct___links {
	struct hlist_node pid_links[1];
};

#pragma clang attribute pop

#define NO_OWNER (GROUP_ABSENT(EXPIRY_OWNER_PID) | GROUP_ABSENT(EXPIRY_OWNER_TID))

struct owner {
	__s32 pid, tid;
	bool is_ktape;
};

/* Nothing tells when a timer's memory is freed, so old entries must make way by themselves. */
struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 65536);
	__type(key, __u64);
	__type(value, struct owner);
} owners SEC(".maps");

/* The timer of each kind that last expired. */
struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, TIMER_KIND_COUNT);
	__type(key, __u32);
	__type(value, __u64);
} expiring SEC(".maps");

static __always_inline int arm(__u64 timer, __u32 kind)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 *last = bpf_map_lookup_elem(&expiring, &kind);
	bool by_task = current_context() == CONTEXT_TASK;

	/* A periodic timer arms itself again. */
	if (!by_task && last && *last == timer)
		return 0;
	if (by_task && task->pid && interrupts_traced(task)) {
		struct owner owner = { 0 };

		owner.pid = task_pid(task);
		owner.tid = task_tid(task);
		owner.is_ktape = is_ktape(task);
		bpf_map_update_elem(&owners, &timer, &owner, BPF_ANY);
	} else if (bpf_map_lookup_elem(&owners, &timer)) {
		bpf_map_delete_elem(&owners, &timer);
	}
	return 0;
}

static __always_inline int expire(__u64 timer, __u32 kind, void *function)
{
	struct owner *owner = bpf_map_lookup_elem(&owners, &timer);
	__u64 *last = bpf_map_lookup_elem(&expiring, &kind);

	if (last)
		*last = timer;
	if (owner ? owner->is_ktape : config.scope != SCOPE_ALL)
		return 0;
	struct timer_record *record = record_begin(sizeof(*record), bpf_get_current_task_btf(), kind);

	if (!record)
		return 0;
	record->function = (__u64)function;
	record->head.flags = owner ? 0 : NO_OWNER;
	record->owner_pid = owner ? owner->pid : 0;
	record->owner_tid = owner ? owner->tid : 0;
	return record_end(record);
}

SEC("tp_btf/timer_start")
int BPF_PROG(on_arm, struct timer_list *timer)
{
	return arm((__u64)timer, TIMER_EXPIRE);
}

SEC("tp_btf/timer_expire_entry")
int BPF_PROG(on_expire, struct timer_list *timer)
{
	return expire((__u64)timer, TIMER_EXPIRE, BPF_CORE_READ(timer, function));
}

SEC("tp_btf/hrtimer_start")
int BPF_PROG(on_hrtimer_arm, struct hrtimer *timer)
{
	return arm((__u64)timer, TIMER_HRTIMER_EXPIRE);
}

SEC("tp_btf/hrtimer_expire_entry")
int BPF_PROG(on_hrtimer_expire, struct hrtimer *timer)
{
	return expire((__u64)timer, TIMER_HRTIMER_EXPIRE, BPF_CORE_READ(timer, function));
}

SEC("tp_btf/itimer_state")
int BPF_PROG(on_itimer_set, int which, struct itimerspec64 *spec)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct itimer_record *record =
		is_traced(task) ? record_begin(sizeof(*record), task, TIMER_ITIMER_SET) : NULL;

	if (!record)
		return 0;
	record->which = which;
	record->interval_ns = spec->it_interval.tv_sec * 1000000000 + spec->it_interval.tv_nsec;
	record->value_ns = spec->it_value.tv_sec * 1000000000 + spec->it_value.tv_nsec;
	return record_end(record);
}

SEC("tp_btf/itimer_expire")
int BPF_PROG(on_itimer_expire, int which, struct pid *pid)
{
	void *link = BPF_CORE_READ((struct pid___tasks *)pid, tasks[0].first);

	if (!link || !is_traced(link - bpf_core_field_offset(struct task_struct___links, pid_links)))
		return 0;
	struct itimer_record *record =
		record_begin(sizeof(*record), bpf_get_current_task_btf(), TIMER_ITIMER_EXPIRE);

	if (!record)
		return 0;
	record->which = which;
	record->owner_pid = pid_number(pid);
	return record_end(record);
}
