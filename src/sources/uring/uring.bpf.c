/*
 * The group io_uring. An operation may complete in any task, so `pending` says which ones are ours.
 *
 * Context: tasks; on older kernels a completion may come in an interrupt. Submissions and completions each
 * have a slot of `works` on each CPU.
 */
#include "bpf/hook.bpf.h"
#include "syscall/decode/file.bpf.h"

#include "bpf/ring.bpf.h"
#include "sources/uring/records.h"

#define SETUP_SQE128 (1 << 10)
#define PATH_SZ_MAX 4096

/* These two are the kernel's interface to programs, so their layouts are fixed. */
struct submission {
	__u8 opcode, flags;
	__u16 priority;
	__s32 fd;
	__u64 offset, address;
	__u32 length, op_flags;
	__u64 user_data;
	__u32 spare, file_index;
	__u64 rest[2];
};

struct uring_completion {
	__u64 user_data;
	__s32 result;
	__u32 flags;
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct io_ring_ctx {
	unsigned int flags, cached_sq_head, sq_entries;
	__u32 *sq_array;
	struct io_uring_sqe *sq_sqes;
};

struct io_kiocb {
	struct file *file;
	__u8 opcode;
	struct io_cqe {
		__u64 user_data;
	} cqe;
	struct io_ring_ctx *ctx;
};

struct trace_event_raw_io_uring_submit_req {
	void *req;
};

struct trace_event_raw_io_uring_complete {
	void *ctx, *req;
	__u64 user_data;
	int res;
	unsigned int cflags;
};

#pragma clang attribute pop

struct pending_operation {
	__u64 key, task, user_data;
	__u32 meaning, entry_flags;
};

const volatile __u8 meanings[URING_OPCODE_COUNT];
const volatile bool completion_is_pointer; /* Linux 6.13 passes that in place of the three values */
struct loss lost;

RING(ring);

/* By the request's address, and for the completions that name no request, by ring and user's data. */
struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 65536);
	__type(key, __u64);
	__type(value, struct pending_operation);
} pending SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 2);
	__type(key, __u32);
	__type(value, struct file_work);
} works SEC(".maps");

static __always_inline struct uring_record *record_in(struct file_work *work)
{
	_Static_assert(sizeof(struct uring_record) <= sizeof(work->header), "the header has room");
	return (struct uring_record *)&work->info - 1;
}

static __always_inline bool send(struct file_work *work, bool has_file)
{
	struct uring_record *record = record_in(work);
	__u64 size = 0;

	if (has_file) {
		file_fingerprint(work);
		file_describe(work);
		record->head.flags |= URING_DESCRIBED;
		size = work->described_sz;
	}
	record->head.time_ns = clock_now();
	barrier_var(size);
	return size <= sizeof(work->info) + sizeof(work->names) &&
	       ring_send(RING_OF(ring), record, sizeof(*record) + size);
}

/* The entry that the kernel has just taken from the ring. */
static __always_inline void read_entry(struct submission *entry, struct io_ring_ctx *uring)
{
	__u32 index = (BPF_CORE_READ(uring, cached_sq_head) - 1) & (BPF_CORE_READ(uring, sq_entries) - 1);
	__u32 *indexes = BPF_CORE_READ(uring, sq_array);

	if (indexes)
		bpf_probe_read_kernel(&index, sizeof(index), indexes + index);
	if (BPF_CORE_READ(uring, flags) & SETUP_SQE128)
		index *= 2;
	bpf_probe_read_kernel(entry, sizeof(*entry),
			      (struct submission *)BPF_CORE_READ(uring, sq_sqes) + index);
}

static __always_inline void send_path(struct file_work *work, __u64 address)
{
	struct uring_record *record = record_in(work);
	__u64 size = read_user_string(&work->info, PATH_SZ_MAX, address);

	record->head.kind = URING_PATH_RECORD;
	if (size <= PATH_SZ_MAX)
		ring_send(RING_OF(ring), record, sizeof(*record) + size);
	record->head.kind = URING_SUBMITTED;
}

TASK_HOOK("io_uring/io_uring_submit_req", on_submit)
{
	struct io_kiocb *request = (void *)HOOK_ARG(0, trace_event_raw_io_uring_submit_req, req);
	struct task_struct *task = bpf_get_current_task_btf();
	struct io_ring_ctx *uring = BPF_CORE_READ(request, ctx);
	__u8 opcode = BPF_CORE_READ(request, opcode);
	struct pending_operation operation = {
		.key = (__u64)request,
		.task = (__u64)task,
		.user_data = BPF_CORE_READ(request, cqe.user_data),
		.meaning = meanings[opcode],
	};
	__u32 zero = 0;
	struct file_work *work = bpf_map_lookup_elem(&works, &zero);

	/* The thread that polls a ring is made by no fork, so it is known by its process. */
	if (!work || !(operation.meaning & OP_WANTED) ||
	    !is_traced(task->flags & PF_IO_WORKER ? task->group_leader : task)) {
		bpf_map_delete_elem(&pending, &operation.key);
		return;
	}
	struct uring_record *record = record_in(work);
	__u64 other_key = mix((__u64)uring, operation.user_data);
	struct submission entry;

	read_entry(&entry, uring);
	*record = (struct uring_record){
		.key = operation.key,
		.user_data = operation.user_data,
		.offset = entry.offset,
		.fd = entry.fd,
		.length = entry.length,
		.opcode = opcode,
		.entry_flags = entry.flags,
	};
	head_fill(&record->head, task, URING_SUBMITTED);
	if (entry.opcode != opcode || entry.user_data != operation.user_data) {
		record->head.flags = URING_ENTRY_UNREADABLE;
		operation.meaning = 0;
	}
	/* With an index, the new file goes into the ring's own table, and the result is no descriptor. */
	if (entry.file_index)
		operation.meaning &= ~OP_GIVES_FD;
	operation.entry_flags = entry.flags;
	if (operation.meaning & OP_TAKES_PATH)
		send_path(work, entry.address);
	if (!send(work, (operation.meaning & OP_TAKES_FD) && !(entry.flags & URING_FIXED_FILE) &&
				file_set_fd(work, operation.task, entry.fd))) {
		bpf_map_delete_elem(&pending, &operation.key);
		bpf_map_delete_elem(&pending, &other_key);
		loss_add(&lost, DROP_RING_FULL);
		return;
	}
	bpf_map_update_elem(&pending, &operation.key, &operation, BPF_ANY);
	bpf_map_update_elem(&pending, &other_key, &operation, BPF_ANY);
}

static __always_inline void read_completion(struct uring_completion *completion, __u64 *ctx)
{
	if (config.classic) {
		completion->user_data = HOOK_FIELD(trace_event_raw_io_uring_complete, user_data);
		completion->result = HOOK_FIELD(trace_event_raw_io_uring_complete, res);
		completion->flags = HOOK_FIELD(trace_event_raw_io_uring_complete, cflags);
	} else if (completion_is_pointer) {
		bpf_probe_read_kernel(completion, sizeof(*completion), (void *)ctx[2]);
	} else {
		*completion =
			(struct uring_completion){ .user_data = ctx[2], .result = ctx[3], .flags = ctx[4] };
	}
}

TASK_HOOK("io_uring/io_uring_complete", on_complete)
{
	struct uring_completion completion;
	__u32 one = 1;
	struct file_work *work = bpf_map_lookup_elem(&works, &one);

	if (!work)
		return;
	read_completion(&completion, ctx);
	__u64 uring = as_number(HOOK_ARG(0, trace_event_raw_io_uring_complete, ctx));
	struct io_kiocb *request = (void *)as_number(HOOK_ARG(1, trace_event_raw_io_uring_complete, req));
	__u64 key = request ? (__u64)request : mix(uring, completion.user_data);
	struct pending_operation *operation = bpf_map_lookup_elem(&pending, &key);

	if (!operation || operation->user_data != completion.user_data ||
	    (!request && !(completion.flags & URING_CQE_MORE)))
		return;
	struct uring_record *record = record_in(work);
	__u64 file = request && (operation->entry_flags & URING_FIXED_FILE)
			     ? (__u64)BPF_CORE_READ(request, file)
			     : 0;

	*record = (struct uring_record){
		.key = operation->key,
		.user_data = completion.user_data,
		.fd = -1,
		.result = completion.result,
		.completion_flags = completion.flags,
	};
	head_fill(&record->head, bpf_get_current_task_btf(), URING_COMPLETED);
	/* A file of the ring's own table is not looked up before the operation starts. */
	if ((operation->meaning & OP_GIVES_FD) && completion.result >= 0) {
		record->fd = completion.result;
		file = file_set_fd(work, operation->task, completion.result);
	} else if (file) {
		file_set(work, file);
	}
	if (!send(work, file))
		loss_add(&lost, DROP_RING_FULL);
	if (!(completion.flags & URING_CQE_MORE))
		bpf_map_delete_elem(&pending, &key);
}
