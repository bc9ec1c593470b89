/*
 * The group ipc, from the syscalls. With IPC_CREAT alone a call returns the same whether it made the object
 * or found it. But the kernel hands out ids in rising order, so a new one lies past the last at the call's
 * start.
 *
 * Context: tasks. State is kept for each task.
 */
#include "bpf/hook.bpf.h"
#include "sources/group/group.bpf.h"
#include "sources/group/roles.bpf.h"

#include "sources/ipc/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct ipc_ids {
	unsigned short seq;
	int last_idx;
};

struct ipc_namespace {
	struct ipc_ids ids[1];
};

#pragma clang attribute pop

#define IPC_PRIVATE 0
#define IPC_CREAT 01000
#define IPC_EXCL 02000
#define ID_SEQUENCE_SHIFT 15

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, __s64);
} last_ids SEC(".maps");

static __always_inline __s64 last_id(struct task_struct *task, __u32 kind)
{
	struct ipc_namespace *space = BPF_CORE_READ(task, nsproxy, ipc_ns);
	struct ipc_ids *ids = (void *)&space->ids[0] + kind * bpf_core_type_size(struct ipc_ids);

	return ((__s64)BPF_CORE_READ(ids, seq) << ID_SEQUENCE_SHIFT) + BPF_CORE_READ(ids, last_idx);
}

/* IPC_KIND_COUNT or more for a call of no interest. */
static __always_inline __u32 kind_of_call(struct task_struct *task, struct pt_regs *regs, __u64 *args)
{
	__u32 kind = call_role(task, regs, args) - ROLE_SEMGET;

	return kind < IPC_KIND_COUNT && WANTED(kind) && is_traced(task) ? kind : IPC_KIND_COUNT;
}

SYSCALL_HOOK("sys_enter", on_call)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 args[6] = { 0 };
	__u32 kind = kind_of_call(task, hook_regs(ctx, task), args);

	if (kind >= IPC_KIND_COUNT)
		return;
	__s64 *before = bpf_task_storage_get(&last_ids, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);

	if (before)
		*before = last_id(task, kind);
}

static __always_inline bool is_new(struct task_struct *task, __u32 kind, __s64 id)
{
	__s64 *before = bpf_task_storage_get(&last_ids, task, NULL, 0), after = last_id(task, kind);

	if (!before || *before == after)
		return false;
	return id > *before || (after < *before && id <= after);
}

SYSCALL_HOOK("sys_exit", on_return)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pt_regs *regs = hook_regs(ctx, task);
	long id = call_result(regs);
	__u64 args[6] = { 0 };
	__u32 kind = id < 0 ? IPC_KIND_COUNT : kind_of_call(task, regs, args);
	__u32 key = args[0], flags = kind == IPC_MSG_CREATE ? args[1] : args[2];

	if (kind >= IPC_KIND_COUNT ||
	    (key != IPC_PRIVATE && !((flags & IPC_CREAT) && ((flags & IPC_EXCL) || is_new(task, kind, id)))))
		return;
	struct ipc_record *record = record_begin(sizeof(*record), task, kind);

	if (!record)
		return;
	record->id = id;
	record->key = key;
	record->flags = flags;
	record->size = kind == IPC_SEM_CREATE ? (__u32)args[1] : args[1];
	record_end(record);
}
