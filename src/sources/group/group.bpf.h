/* What the object of each of the kernel's groups has: a ring and a count of losses of its own. */
#pragma once

#include "bpf/query/query.bpf.h"
#include "bpf/ring.bpf.h"
#include "capture/interrupt.bpf.h"
#include "sources/group/records.h"

#define STAGED_SZ 104

RING(ring);
struct loss lost;
struct twin_state twins;
/* A bit for each kind of record that was chosen. */
const volatile __u32 wanted;
const volatile struct mark marks[MARKS_MAX];
const volatile __u32 query_handles[GROUP_KINDS_MAX];

#define WANTED(kind) (wanted >> (kind)&1)

/*
 * Under a filter or a count a record is first put together here, so that one which goes no further takes no
 * room in the ring.
 */
struct staged_record {
	__u32 is_claimed, padding;
	struct ring_header header;
	__u64 words[STAGED_SZ / sizeof(__u64)];
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, QUERY_SLOTS);
	__type(key, __u32);
	__type(value, struct staged_record);
} query_staged SEC(".maps");

/* Sends a whole record, unless the query settles it. */
__noinline int record_offer(__u64 address, __u64 size)
{
	if (!query_config.is_on || size > GROUP_RECORD_SZ_MAX)
		return 0;
	__u64 end_ns = peek_word(address), word = peek_word(address + offsetof(struct record_head, kind));
	/* Only a span has a start, but only a span's length is asked for. */
	__u64 start_ns = size < sizeof(struct span_head)
				 ? end_ns
				 : peek_word(address + offsetof(struct span_head, start_ns));
	__u32 kind = (__u16)word, flags = word >> 32;

	if (!query_settle(query_handles[kind % GROUP_KINDS_MAX], address, flags, flags >> GROUP_FIELDS_MAX,
			  end_ns > start_ns ? end_ns - start_ns : 0) &&
	    !ring_send(RING_OF(ring), (void *)address, size))
		loss_add(&lost, DROP_RING_FULL);
	return 0;
}

static __always_inline void *record_stage(__u64 size)
{
	struct staged_record *staged = query_claim(&query_staged);

	if (!staged)
		return NULL;
	staged->header = (struct ring_header){ .size = size, .state = RING_STAGED };
	__builtin_memset(staged->words, 0, sizeof(staged->words));
	return staged->words;
}

/* Gives NULL, and counts the loss, if there is no room.  The record is zeroed. */
static __always_inline void *record_begin(__u64 size, struct task_struct *task, __u16 kind)
{
	struct record_head *head = query_config.is_on && size <= STAGED_SZ ? record_stage(size) : NULL;

	if (!head)
		head = ring_reserve(RING_OF(ring), size);
	if (head)
		head_fill(head, task, kind);
	else
		loss_add(&lost, DROP_RING_FULL);
	return head;
}

static __always_inline int record_end(void *record)
{
	struct ring_header *header = (struct ring_header *)record - 1;

	if (query_config.is_on && header->state == RING_STAGED) {
		record_offer(as_number((__u64)record), header->size);
		query_release((char *)record - offsetof(struct staged_record, words));
	} else {
		ring_close(record, RING_COMMITTED);
	}
	return 0;
}

/* For a record that was put together elsewhere. */
static __always_inline void record_send(void *record, __u64 size)
{
	if (query_config.is_on)
		record_offer(as_number((__u64)record), size);
	else if (!ring_send(RING_OF(ring), record, size))
		loss_add(&lost, DROP_RING_FULL);
}

/* For an interrupt: under -a it is the machine's, even if it lands on ktape. */
static __always_inline bool interrupts_traced(struct task_struct *task)
{
	return config.scope == SCOPE_ALL || is_traced(task);
}

/* For what a task or an interrupt may do. An interrupt that lands on a task is none of its doing. */
static __always_inline bool done_by_traced(struct task_struct *task)
{
	if (config.scope == SCOPE_ALL)
		return !is_ktape(task) || current_context() != CONTEXT_TASK;
	return is_traced(task) && current_context() == CONTEXT_TASK;
}
