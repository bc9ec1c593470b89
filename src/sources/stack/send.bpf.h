/*
 * Sends a task's registers and the used part of its stack, for the recorder to unwind. Unwinding here would
 * miss a new process, whose tables are not loaded yet. stack_collector_share() gives another object the maps.
 */
#pragma once

#include "runtimes/walkers.bpf.h"
#include "sources/stack/bounds.bpf.h"

RING_OF_LONG_RECORDS(stack_ring)

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, struct stack_drops);
} stack_drops SEC(".maps");

/* Several unreadable pages in a row end a stack whose top was guessed. */
#define HOLES_MAX 4

struct stack_copy {
	struct ring_room room;
	struct stack_span spans[2];
	struct task_struct *task;
	struct stack_span span; /* that is being copied */
	__u32 good_sz;		/* of it, up to the last page that could be read */
	bool has_user, has_holes;
};

/* Page by page, since one that was never touched fails a whole copy. Returns whether to stop. */
static __always_inline long copy_page(struct stack_copy *copy, __u32 index, const bool foreign)
{
	const struct stack_span *span = &copy->span;
	__u64 page_end = (index + 1ULL) * STACK_PAGE_SZ - span->address % STACK_PAGE_SZ;
	__u64 start = index ? page_end - STACK_PAGE_SZ : 0,
	      end = page_end < span->size ? page_end : span->size;
	__u64 size = end - start;

	barrier_var(size);
	if (!size || size > STACK_PAGE_SZ)
		return 1;
	void *to = ring_slice(&stack_ring_shape, &copy->room, span->at + start),
	     *from = (void *)span->address + start;

	if (foreign ? bpf_copy_from_user_task(to, size, from, copy->task, 0)
		    : bpf_probe_read_user(to, size, from))
		return span->size == STACK_GUESS_SZ_MAX && end - copy->good_sz > HOLES_MAX * STACK_PAGE_SZ;
	copy->has_holes |= copy->good_sz != start;
	copy->good_sz = end;
	return 0;
}

static long copy_own_page(__u32 index, struct stack_copy *copy)
{
	return copy_page(copy, index, false);
}

static long copy_foreign_page(__u32 index, struct stack_copy *copy)
{
	return copy_page(copy, index, true);
}

/* The bounds that Go has for a thread's own stack are a guess if C made the thread. */
static __always_inline void add_go_spans(struct stack_span spans[2], struct task_struct *task,
					 const struct walk *walk)
{
	const __u64 no_goroutine[2] = { 0 };

	if (walk->own_top && spans[0].size == STACK_GUESS_SZ_MAX)
		span_fill(&spans[0], walk->registers.sp, walk->own_top);
	if (walk->other_sp && !spans[1].size)
		span_fill(&spans[1], walk->other_sp,
			  walk->other_top ?: stack_top(task, walk->other_sp, no_goroutine) ?: walk->other_sp);
}

/* Finds what there is to copy. Follow it with stack_reserve(). */
static __always_inline struct walk *stack_find(struct stack_copy *copy, struct task_struct *task,
					       bool with_user, const bool foreign)
{
	__builtin_memset(copy, 0, sizeof(*copy));
	copy->task = task;
	copy->has_user = with_user && has_user_side(task);
	if (copy->has_user)
		find_spans(copy->spans, task, foreign);
	struct walk *walk = copy->has_user ? walk_begin(task, foreign) : NULL;

	if (walk)
		add_go_spans(copy->spans, task, walk);
	return walk;
}

/*
 * Reserves a record of `head_sz` bytes with room behind it for the user stack, if that fits; only then is its
 * `walk_at` set. Follow it with ring_close(), unless it gives NULL.
 */
static __always_inline void *stack_reserve(struct stack_copy *copy, struct task_struct *task,
					   struct walk *walk, const __u32 head_sz)
{
	copy->spans[0].at = head_sz;
	__u32 walk_at = head_sz + copy->spans[0].size + copy->spans[1].size,
	      walk_sz = walk ? walk_size(walk) : 0;
	/* The last eighth is for records without bytes: a cut stack is better than a lost event. */
	struct stack_record *record =
		stack_ring_reserve_room(&copy->room, walk_at + walk_sz, stack_ring_shape.size / 8);

	if (walk)
		walk_end(walk, &stack_ring_shape, record ? &copy->room : NULL, walk_at);
	if (record) {
		record->walk_at = walk_at;
		record->walk_sz = walk_sz;
	} else {
		copy->spans[0].size = copy->spans[1].size = 0;
		record = stack_ring_reserve_room(&copy->room, head_sz, 0);
	}
	if (record) {
		record->cgroup_id = BPF_CORE_READ(task, cgroups, dfl_cgrp, kn, id);
		record->code_end = BPF_CORE_READ((struct mm_struct___stack *)task->mm, end_code);
	}
	return record;
}

static __always_inline void *stack_begin(struct stack_copy *copy, struct task_struct *task,
					 const __u32 head_sz, bool with_user, const bool foreign)
{
	return stack_reserve(copy, task, stack_find(copy, task, with_user, foreign), head_sz);
}

/* Fills all of `record` but the kernel's frames. */
static __always_inline void stack_fill(struct stack_copy *copy, struct stack_record *record,
				       struct task_struct *task, __u16 kind, const bool foreign)
{
	head_fill(&record->head, task, kind);
	bpf_probe_read_kernel(record->registers, sizeof(record->registers), user_regs(task));
	copy->spans[1].at = copy->spans[0].at + copy->spans[0].size;
#pragma unroll
	for (int i = 0; i < 2; i++) {
		__u32 pages = copy->spans[i].size ? copy->spans[i].size / STACK_PAGE_SZ + 2 : 0;

		copy->span = copy->spans[i];
		copy->good_sz = 0;
		if (foreign)
			bpf_loop(pages, copy_foreign_page, copy, 0);
		else
			bpf_loop(pages, copy_own_page, copy, 0);
		record->spans[i] = copy->span;
		record->spans[i].size = copy->good_sz;
	}
	record->head.flags = (copy->has_user ? STACK_HAS_USER : 0) | (copy->has_holes ? STACK_HAS_HOLES : 0);
}

static __always_inline void kernel_depth_set(struct stack_record *record, long size)
{
	record->kernel_depth = size > 0 ? (__u64)size / sizeof(__u64) : 0;
	if (size < 0 || size >= KERNEL_DEPTH_MAX * sizeof(__u64))
		record->head.flags |= STACK_KERNEL_CUT;
}

/* Returns the stack's id. */
static __always_inline __u64 stack_end(struct stack_record *record)
{
	__u64 id = record->head.time_ns;

	ring_close(record, RING_COMMITTED);
	return id;
}

static __always_inline void stack_note_drop(struct task_struct *task)
{
	__u32 key = 0;
	struct stack_drops *drops = bpf_map_lookup_elem(&stack_drops, &key);

	if (drops)
		drops->last_ns[stack_drop_slot(task_tid(task))] = clock_now();
}

/* These send the current task's stack. They return its id, or 0 if there was no room. */
static __always_inline __u64 stack_send_user(__u16 kind)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct stack_copy copy;
	struct stack_record *record = stack_begin(&copy, task, sizeof(*record), true, false);

	if (!record)
		return 0;
	stack_fill(&copy, record, task, kind, false);
	return stack_end(record);
}

/* The kernel walks the records of frames. `caller` is a return address that none of those has yet, or 0. */
static __always_inline long read_kernel_stack(void *ctx, struct full_record *record, __u64 caller)
{
	if (!caller)
		return bpf_get_stack(ctx, record->kernel, sizeof(record->kernel), 0);
	long size = bpf_get_stack(ctx, record->kernel + 1, sizeof(record->kernel) - sizeof(caller), 0);

	record->kernel[0] = record->kernel[1];
	record->kernel[1] = caller;
	return size > 0 ? size + (long)sizeof(caller) : size;
}

/* With the kernel's frames. */
static __always_inline __u64 stack_send_both(void *ctx, __u16 kind, __u64 caller)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct stack_copy copy;
	struct full_record *record = stack_begin(&copy, task, sizeof(*record), true, false);

	if (!record)
		return 0;
	stack_fill(&copy, &record->stack, task, kind, false);
	kernel_depth_set(&record->stack, read_kernel_stack(ctx, record, caller));
	/*
	 * An interrupt's tracepoint that came during the copy has had no stack taken, and must not find this
	 * one.
	 */
	if (kind == STACK_OF_TRACEPOINT)
		record->stack.head.time_ns = clock_now();
	return stack_end(&record->stack);
}
