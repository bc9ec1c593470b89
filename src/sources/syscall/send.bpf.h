/*
 * Copies a call's record from its thread's storage into the ring, behind the thread's name if that is news.
 */
#pragma once

#include "sources/syscall/items.bpf.h"

#define SHORT_DATA_SZ 208 /* that of an fstat fits */

struct loss lost, lost_unfinished;

static __always_inline bool reader_knows_name(const struct syscall_task *thread, struct task_struct *task)
{
	const __u64 *sent = (const __u64 *)thread->name.comm, *own = (const __u64 *)task->comm;

	return thread->is_named && sent[0] == own[0] && sent[1] == own[1];
}

/* Sends the name if the reader lacks it, and then the call. Global, so that it is verified once. */
__noinline int send_named_call(struct syscall_task *thread)
{
	if (!thread)
		return 0;
	struct call_record *record = &thread->record;
	__u64 data_sz = thread->data_sz;

	if (!thread->is_named) {
		thread->name.call = record->call;
		thread->name.call.kind = CALL_TASK_NAMED;
		thread->is_named = ring_send(RING_OF(ring), &thread->name, sizeof(thread->name));
	}
	barrier_var(data_sz);
	if (thread->is_named && data_sz <= sizeof(thread->data) &&
	    ring_send(RING_OF(ring), record, sizeof(*record) + data_sz))
		return 0;
	forget_files(thread);
	loss_add(record->call.kind == CALL_ENDED ? &lost : &lost_unfinished, DROP_RING_FULL);
	return 0;
}

static __always_inline void send_call(struct syscall_task *thread, struct task_struct *task)
{
	thread->record.call.cpu = bpf_get_smp_processor_id();
	if (!reader_knows_name(thread, task)) {
		task_comm(thread->name.comm, task);
		thread->is_named = false;
	}
	send_named_call(thread);
}

/*
 * As send_call(), with no call at all, for a short record of a thread that the reader knows. Returns whether
 * it went.
 */
static __always_inline bool try_send_call(struct syscall_task *thread, struct task_struct *task)
{
	const __u64 *from = (const __u64 *)thread->data;
	__u64 data_sz = thread->data_sz;

	if (data_sz > SHORT_DATA_SZ || !reader_knows_name(thread, task))
		return false;
	struct call_record *record = ring_reserve(RING_OF(ring), sizeof(*record) + data_sz);

	if (!record)
		return false;
	*record = thread->record;
	record->call.cpu = bpf_get_smp_processor_id();
	/* The constant bound is for older verifiers, and the barrier keeps clang from finding it needless. */
	barrier_var(data_sz);
	for (__u64 i = 0; i < SHORT_DATA_SZ / 8 && i * 8 < data_sz; i++)
		((volatile __u64 *)(record + 1))[i] = from[i];
	ring_close(record, RING_COMMITTED);
	return true;
}
