/*
 * The groups process and signal.
 *
 * Context: tasks, but any for `on_send` and an RCU callback for `on_free`. Each kind of record is put
 * together in a slot of its own on each CPU, which only its one program uses.
 */
#include "bpf/hook.bpf.h"

#include "bpf/query/query.bpf.h"
#include "bpf/ring.bpf.h"
#include "sources/process/records.h"

#define EEXIST 17
#define SIGSEGV 11
#define SIGCHLD 17
#define SI_USER 0
#define SI_KERNEL 0x80
#define SI_QUEUE (-1)
#define SI_TKILL (-6)

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct trace_event_raw_sched_process_exec {
	__u32 __data_loc_filename; /* its low half is the offset in the record */
	int old_pid;
};

struct trace_event_raw_sched_process_wait {
	int pid;
};

#pragma clang attribute pop

RING(process_ring);
RING(signal_ring);
struct loss lost_process, lost_signal;
const volatile __u32 query_handles[PROCESS_KIND_COUNT];

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, PROCESS_KIND_COUNT);
	__type(key, __u32);
	__type(value, struct process_record);
} records SEC(".maps");

static __always_inline struct process_record *begin(struct task_struct *task, __u32 kind)
{
	struct process_record *record = bpf_map_lookup_elem(&records, &kind);

	if (record)
		head_fill(&record->head, task, kind);
	return record;
}

static __always_inline struct process_record *begin_if_traced(struct task_struct *task, __u32 kind)
{
	return is_traced(task) ? begin(task, kind) : NULL;
}

static __always_inline int finish(struct process_record *record, long text_sz, void *ring,
				  const volatile struct ring_shape *shape, struct loss *loss)
{
	if (text_sz < 0 || text_sz > PROCESS_TEXT_SZ) {
		record->head.flags |= PROCESS_TEXT_UNREADABLE;
		text_sz = 0;
	}
	if (query_config.is_on &&
	    query_settle(query_handles[record->head.kind % PROCESS_KIND_COUNT], as_number((__u64)record),
			 record->head.flags & PROCESS_NO_SENDER, record->head.flags & PROCESS_TEXT_UNREADABLE,
			 0))
		return 0;
	if (!ring_send(ring, shape, record, offsetof(struct process_record, text) + text_sz))
		loss_add(loss, DROP_RING_FULL);
	return 0;
}

static __always_inline int send_process(struct process_record *record, long text_sz)
{
	return finish(record, text_sz, RING_OF(process_ring), &lost_process);
}

static __always_inline int send_signal(struct process_record *record, long text_sz)
{
	return finish(record, text_sz, RING_OF(signal_ring), &lost_signal);
}

SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(on_fork, struct task_struct *child)
{
	struct process_record *record =
		is_forked(child) ? begin_if_traced(bpf_get_current_task_btf(), PROCESS_FORK) : NULL;

	if (!record)
		return 0;
	record->other_pid = task_pid(child);
	record->other_tid = task_tid(child);
	record->number = child->pid != child->tgid;
	return send_process(record, 0);
}

/* The tid that a thread had before its exec, which the tracepoint gives only for the first namespace. */
struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, __s32);
} first_tids SEC(".maps");

SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(note_tid, struct task_struct *child)
{
	__s32 tid = task_tid(child);

	if (child->pid != child->tgid && is_traced(bpf_get_current_task_btf()))
		bpf_task_storage_get(&first_tids, child, &tid, BPF_LOCAL_STORAGE_GET_F_CREATE);
	return 0;
}

static __always_inline const char *exec_filename(__u64 *ctx)
{
	if (config.classic)
		return (char *)ctx +
		       (__u16)HOOK_FIELD(trace_event_raw_sched_process_exec, __data_loc_filename);
	return ((struct linux_binprm *)ctx[2])->filename;
}

TASK_HOOK("sched/sched_process_exec", on_exec)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct process_record *record = begin_if_traced(task, PROCESS_EXEC);
	int old_tid = HOOK_ARG(1, trace_event_raw_sched_process_exec, old_pid);
	__s32 *first_tid;

	if (!record)
		return;
	if (!config.pid_level)
		record->other_tid = old_tid;
	else if (old_tid == task->pid)
		record->other_tid = record->head.tid;
	else if ((first_tid = bpf_task_storage_get(&first_tids, task, NULL, 0)))
		record->other_tid = *first_tid;
	else
		record->other_tid = OUTSIDE_ID;
	send_process(record, bpf_probe_read_kernel_str(record->text, PROCESS_TEXT_SZ, exec_filename(ctx)));
}

struct process_id {
	__u64 pid, start_ns;
};

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 4096);
	__type(key, struct process_id);
	__type(value, __u32);
} ended SEC(".maps");

/* Of threads that die together, several may find that none is left. */
static __always_inline bool ends_process(struct task_struct *task)
{
	struct process_id id = { .pid = task->tgid,
				 .start_ns = BPF_CORE_READ(task, group_leader, start_time) };

	return !BPF_CORE_READ(task, signal, live.counter) &&
	       (int)bpf_map_update_elem(&ended, &id, &(__u32){ 0 }, BPF_NOEXIST) != -EEXIST;
}

TASK_HOOK("sched/sched_process_exit", on_exit)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct process_record *record = begin_if_traced(task, PROCESS_EXIT);

	if (!record)
		return;
	record->number = task->exit_code;
	if (ends_process(task))
		record->head.flags = PROCESS_LAST_THREAD;
	send_process(record, 0);
}

/* `pid` is 0 for any child. */
static __always_inline int send_wait(struct process_record *record, __s32 pid)
{
	record->number = !!pid;
	record->other_pid = pid;
	return send_process(record, 0);
}

SEC("tp_btf/sched_process_wait")
int BPF_PROG(on_wait, struct pid *pid)
{
	struct process_record *record = begin_if_traced(bpf_get_current_task_btf(), PROCESS_WAIT);
	__u64 address;

	/* The verifier takes a tracepoint's pointers never to be NULL, and would drop a plain test. */
	bpf_probe_read_kernel(&address, sizeof(address), ctx);
	return record ? send_wait(record, address ? pid_number(pid) : 0) : 0;
}

/* In place of the above, and only in the classic form, whose record has the pid of the first namespace. */
TASK_HOOK("sched/sched_process_wait", on_classic_wait)
{
	struct process_record *record = begin_if_traced(bpf_get_current_task_btf(), PROCESS_WAIT);

	if (record)
		send_wait(record, HOOK_FIELD(trace_event_raw_sched_process_wait, pid));
}

/* By the time a task is freed it has given up its ids, and tasks.bpf.c has forgotten it. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u64);
	__type(value, struct record_head);
} exited SEC(".maps");

TASK_HOOK("sched/sched_process_exit", note_exit)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct record_head head;
	__u64 key = (__u64)task;

	if (!is_traced(task))
		return;
	head_fill(&head, task, PROCESS_FREE);
	if (bpf_map_update_elem(&exited, &key, &head, BPF_ANY))
		loss_add(&lost_process, DROP_TABLE_FULL);
}

SEC("tp_btf/sched_process_free")
int BPF_PROG(on_free, struct task_struct *task)
{
	__u64 key = (__u64)task;
	struct record_head *head = bpf_map_lookup_elem(&exited, &key);
	struct process_record *record = head ? begin(task, PROCESS_FREE) : NULL;

	if (!head || !record)
		return 0;
	record->head.pid = head->pid;
	record->head.tid = head->tid;
	bpf_map_delete_elem(&exited, &key);
	return send_process(record, 0);
}

SEC("tp_btf/task_rename")
int BPF_PROG(on_rename, struct task_struct *task, const char *comm)
{
	struct process_record *record = begin_if_traced(task, PROCESS_RENAME);

	if (!record)
		return 0;
	return send_process(record, bpf_probe_read_kernel_str(record->text, TASK_COMM_SZ, comm));
}

SEC("tp_btf/signal_generate")
int BPF_PROG(on_send, int signal, void *info, struct task_struct *target, int to_group, int result)
{
	struct task_struct *task = bpf_get_current_task_btf();
	bool to_traced = is_traced(target);
	struct process_record *record = to_traced || is_traced(task) ? begin(task, SIGNAL_SEND) : NULL;

	if (!record)
		return 0;
	__s32 *words = (__s32 *)record->text;

	/* In place of a siginfo the kernel passes 0 for one from the current task, and 1 for its own. */
	if (bpf_probe_read_kernel(words, SIGINFO_SZ, info)) {
		words[0] = signal;
		words[2] = info ? SI_KERNEL : SI_USER;
		words[4] = info ? 0 : record->head.pid;
		words[5] = info ? 0 : (__s32)bpf_get_current_uid_gid();
	}
	/* Timers and terminals signal from interrupts, where the current task is a bystander. */
	bool fault = words[2] > 0 && words[2] != SI_KERNEL && target == task && signal <= SIGSEGV;

	if (words[2] != SI_USER && words[2] != SI_TKILL && words[2] != SI_QUEUE && signal != SIGCHLD &&
	    !fault) {
		if (!to_traced)
			return 0;
		record->head.flags = PROCESS_NO_SENDER;
	}
	record->head.flags |= to_group ? PROCESS_TO_GROUP : 0;
	record->other_pid = task_pid(target);
	record->other_tid = task_tid(target);
	record->number = signal;
	record->result = result;
	return send_signal(record, SIGINFO_SZ);
}

SEC("tp_btf/signal_deliver")
int BPF_PROG(on_deliver, int signal, void *info)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct process_record *record = begin_if_traced(task, SIGNAL_DELIVER);

	if (!record)
		return 0;
	record->number = signal;
	if (info)
		return send_signal(record,
				   bpf_probe_read_kernel(record->text, SIGINFO_SZ, info) ?: SIGINFO_SZ);
	/*
	 * The kernel takes a process down by a SIGKILL of its own to each thread. The signal that was sent
	 * is in the exit code; with none there, another thread called exit_group or execve.
	 */
	record->number = task->signal->group_exit_code & 0x7f;
	return record->number ? send_signal(record, 0) : 0;
}
