/*
 * Sends a task's registers and the used part of its stack, for the recorder to unwind. Unwinding here would
 * miss a new process, whose tables are not loaded yet. stack_collector_share() gives another object the maps.
 */
#pragma once

#include "runtimes/walkers.bpf.h"
#include "sources/stack/bounds.bpf.h"

RING(stack_ring);

/* Counts the stacks for other events that found no room, so that no event is given an older one. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, __u64);
} stack_drops SEC(".maps");

/* Several unreadable pages in a row end a stack whose top was guessed. */
#define HOLES_MAX 4

struct stack_copy {
	struct bpf_dynptr room;
	struct stack_span spans[2];
	struct task_struct *task;
	__u64 address;
	__u32 at, good_until;
	__u32 holes, walk_sz;
	bool has_user, guessed;
};

static __always_inline long page_copied(struct stack_copy *copy, long failed)
{
	copy->address += STACK_PAGE_SZ;
	copy->at += STACK_PAGE_SZ;
	if (failed)
		return copy->guessed && copy->at - copy->good_until > HOLES_MAX * STACK_PAGE_SZ;
	copy->holes |= copy->at - copy->good_until - STACK_PAGE_SZ;
	copy->good_until = copy->at;
	return 0;
}

/* Page by page, since one that was never touched fails a whole copy. */
static long copy_own_page(__u32 index, struct stack_copy *copy)
{
	void *to = bpf_dynptr_data(&copy->room, copy->at, STACK_PAGE_SZ);

	return !to || page_copied(copy, bpf_probe_read_user(to, STACK_PAGE_SZ, (void *)copy->address));
}

static long copy_foreign_page(__u32 index, struct stack_copy *copy)
{
	void *to = bpf_dynptr_data(&copy->room, copy->at, STACK_PAGE_SZ);

	return !to || page_copied(copy, bpf_copy_from_user_task(to, STACK_PAGE_SZ, (void *)copy->address,
								copy->task, 0));
}

/*
 * Reserves a record of `head_sz` bytes with room behind it for the user stack, if that is wanted and fits.
 * Follow it with stack_end(), or if it gives NULL with stack_abandon().
 */
static __always_inline void *stack_begin(struct stack_copy *copy, struct task_struct *task,
					 const __u32 head_sz, bool with_user, const bool foreign)
{
	__u64 ring_sz = bpf_ringbuf_query(&stack_ring, BPF_RB_RING_SIZE);

	__builtin_memset(copy->spans, 0, sizeof(copy->spans));
	copy->task = task;
	copy->at = head_sz;
	copy->holes = 0;
	copy->has_user = with_user && has_user_side(task);
	if (copy->has_user)
		find_spans(copy->spans, task, foreign);
	struct walk *walk = copy->has_user ? walk_begin(task, foreign) : NULL;

	copy->walk_sz = walk ? walk_size(walk) : 0;
	/* The last eighth is for records without bytes: a cut stack is better than a lost event. */
	if (bpf_ringbuf_query(&stack_ring, BPF_RB_AVAIL_DATA) + copy->spans[0].size + copy->spans[1].size +
		    copy->walk_sz >
	    ring_sz - ring_sz / 8)
		copy->spans[0].size = copy->spans[1].size = copy->walk_sz = 0;
	__u32 walk_at = head_sz + copy->spans[0].size + copy->spans[1].size;

	bpf_ringbuf_reserve_dynptr(&stack_ring, walk_at + copy->walk_sz, 0, &copy->room);
	if (walk)
		walk_end(walk, &copy->room, walk_at);
	struct stack_record *record = bpf_dynptr_data(&copy->room, 0, head_sz);

	if (record) {
		record->walk_at = walk_at;
		record->walk_sz = copy->walk_sz;
		record->cgroup_id = BPF_CORE_READ(task, cgroups, dfl_cgrp, kn, id);
		record->code_end = BPF_CORE_READ((struct mm_struct___stack *)task->mm, end_code);
	}
	return record;
}

static __always_inline void stack_abandon(struct stack_copy *copy)
{
	bpf_ringbuf_discard_dynptr(&copy->room, BPF_RB_NO_WAKEUP);
}

static __always_inline __u64 *drop_count(void)
{
	__u32 key = 0;

	return bpf_map_lookup_elem(&stack_drops, &key);
}

/* Fills all of `record` but the kernel's frames. */
static __always_inline void stack_fill(struct stack_copy *copy, struct stack_record *record,
				       struct task_struct *task, __u16 kind, const bool foreign)
{
	__u64 *drops = drop_count();

	head_fill(&record->head, task, kind);
	record->drops = drops ? *drops : 0;
	record->kernel_depth = 0;
	bpf_probe_read_kernel(record->registers, sizeof(record->registers), user_regs(task));
#pragma unroll
	for (int i = 0; i < 2; i++) {
		__u32 size = copy->spans[i].size, at = copy->at;

		copy->address = copy->spans[i].address;
		copy->good_until = at;
		copy->guessed = size == STACK_GUESS_SZ_MAX;
		if (foreign)
			bpf_loop(size / STACK_PAGE_SZ, copy_foreign_page, copy, 0);
		else
			bpf_loop(size / STACK_PAGE_SZ, copy_own_page, copy, 0);
		record->spans[i] = (struct stack_span){ .address = copy->spans[i].address,
							.size = copy->good_until - at,
							.at = at };
		copy->at = at + size;
	}
	record->head.flags = (copy->has_user ? STACK_HAS_USER : 0) | (copy->holes ? STACK_HAS_HOLES : 0);
}

static __always_inline void kernel_depth_set(struct stack_record *record, long size)
{
	record->kernel_depth = size > 0 ? (__u64)size / sizeof(__u64) : 0;
	if (size < 0 || size >= KERNEL_DEPTH_MAX * sizeof(__u64))
		record->head.flags |= STACK_KERNEL_CUT;
}

static __always_inline void stack_end(struct stack_copy *copy)
{
	bpf_ringbuf_submit_dynptr(&copy->room, BPF_RB_NO_WAKEUP);
}

static __always_inline bool stack_drop(struct stack_copy *copy, __u16 kind)
{
	__u64 *drops = drop_count();

	stack_abandon(copy);
	if (drops && kind < STACK_OF_WAIT)
		__sync_fetch_and_add(drops, 1);
	return false;
}

/* These return whether there was room. */
static __always_inline bool stack_send_user(struct task_struct *task, __u16 kind, const bool foreign)
{
	struct stack_copy copy;
	struct stack_record *record = stack_begin(&copy, task, sizeof(*record), true, foreign);

	if (!record)
		return stack_drop(&copy, kind);
	stack_fill(&copy, record, task, kind, foreign);
	stack_end(&copy);
	return true;
}

/* Of the current task, with the kernel's frames. */
static __always_inline bool stack_send_both(void *ctx, __u16 kind)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct stack_copy copy;
	struct deep_record *record = stack_begin(&copy, task, sizeof(*record), true, false);

	if (!record)
		return stack_drop(&copy, kind);
	stack_fill(&copy, &record->stack, task, kind, false);
	kernel_depth_set(&record->stack, bpf_get_stack(ctx, record->kernel, sizeof(record->kernel), 0));
	/* An interrupt's tracepoint that came during the copy has had no stack taken, and must not find this
	 * one. */
	if (kind == STACK_OF_TRACEPOINT)
		record->stack.head.time_ns = clock_now();
	stack_end(&copy);
	return true;
}
