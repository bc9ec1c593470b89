/*
 * Spans that have begun, and may end on another CPU. Each is kept as its whole record, so that the user side
 * can report those that are still open when the trace stops.
 */
#pragma once

#include "sources/group/group.bpf.h"

/* Allocated beforehand, since it is filled under the scheduler's locks. */
#define PENDING(record_type, count) \
	struct { \
		__uint(type, BPF_MAP_TYPE_HASH); \
		__uint(max_entries, count); \
		__type(key, __u64); \
		__type(value, record_type); \
	} pending SEC(".maps")

static __always_inline void pending_begin(void *pending, void *key, struct span_head *span)
{
	__u64 number = (__u64)key;

	span->start_ns = span->head.time_ns;
	if (bpf_map_update_elem(pending, &number, span, BPF_ANY))
		loss_add(&lost, DROP_TABLE_FULL);
}

static __always_inline void *pending_find(void *pending, void *key)
{
	__u64 number = (__u64)key;
	struct span_head *span = bpf_map_lookup_elem(pending, &number);

	return span && span->start_ns ? span : NULL;
}

static __always_inline void pending_drop(void *pending, void *key, struct span_head *span)
{
	__u64 number = (__u64)key;

	/* The deletion fails in an interrupt that has landed on another change to the map. */
	span->start_ns = 0;
	bpf_map_delete_elem(pending, &number);
}

static __always_inline int pending_end(void *pending, void *key, struct span_head *span, __u64 size)
{
	span->head.time_ns = clock_now();
	record_send(span, size);
	pending_drop(pending, key, span);
	return 0;
}
