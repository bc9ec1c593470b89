/*
 * Walks an interpreter's frames, for sources/stack/send.bpf.h to put behind the native stack. Their size is
 * known only afterwards, so a walk is made in a slot of a pool: programs nest and sleep, and cannot share one
 * by CPU.
 */
#pragma once

#include "bpf/ring.bpf.h"
#include "runtimes/go/walker.bpf.h"
#include "runtimes/perl/walker.bpf.h"
#include "runtimes/php/walker.bpf.h"
#include "runtimes/python/walker.bpf.h"
#include "runtimes/ruby/walker.bpf.h"
#include "runtimes/v8/walker.bpf.h"

#define PF_FORKNOEXEC 0x40
#define SLOT_TRIES (1 + WALK_SPARE_SLOTS)
#define NO_WALK (-1)

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 32768);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __s32);
	__type(value, struct walked_process);
} walked SEC(".maps");

/* Its size is set when it is loaded: the spare ones, and then one for each CPU. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct walk));
} walks SEC(".maps");

static __always_inline struct walk *walk_in(__u32 slot)
{
	return bpf_map_lookup_elem(&walks, &slot);
}

/* Returns a slot that is ready for a walk of this process, or NO_WALK. */
__noinline int walk_take(__s32 pid, __u64 forked_from)
{
	const struct walked_process *process = bpf_map_lookup_elem(&walked, &pid);

	/* The recorder learns of a fork a little late. */
	if (!process && forked_from) {
		pid = pid_number(BPF_CORE_READ((struct task_struct *)forked_from, group_leader, thread_pid));
		process = bpf_map_lookup_elem(&walked, &pid);
	}
	for (__u32 i = 0; process && i < SLOT_TRIES; i++) {
		__u32 slot = i ? i - 1 : WALK_SPARE_SLOTS + bpf_get_smp_processor_id();
		struct walk *walk = walk_in(slot);

		if (!walk || __sync_lock_test_and_set(&walk->taken, 1))
			continue;
		bpf_probe_read_kernel(&walk->process, sizeof(*process), process);
		walk->head = (struct walk_head){ .root = process->root };
		walk->at = walk->end = walk->outer = walk->outer_end = walk->extra = walk->failed = 0;
		walk->other_sp = walk->other_top = walk->own_top = 0;
		walk->serial++;
		return slot;
	}
	return NO_WALK;
}

/* Lets the recorder tell whether the code that it finds there later is the same. */
static __always_inline void code_copy(struct walk_context *context)
{
	struct walk *walk = context->walk;

	if (!fetch(context, walk->texts, WALK_CODE_SZ, walk->registers.pc & -WALK_CODE_SZ))
		walk->head.texts_sz = WALK_CODE_SZ;
}

/* Whether the recorder needs the memory of the task's process to unwind its stacks. */
static __always_inline bool is_read_by_recorder(struct task_struct *task)
{
	__s32 pid = task_pid(task);
	const struct walked_process *process = bpf_map_lookup_elem(&walked, &pid);

	return process && process->walker >= WALKER_CODE;
}

static __always_inline int walk_task(struct task_struct *task, const bool foreign)
{
	bool forked = task->group_leader->flags & PF_FORKNOEXEC;
	int slot = walk_take(task_pid(task), forked ? (__u64)BPF_CORE_READ(task, real_parent) : 0);
	struct walk *walk = slot == NO_WALK ? NULL : walk_in(slot);
	struct walk_context context = { .walk = walk, .task = foreign ? task : NULL, .foreign = foreign };

	if (!walk)
		return NO_WALK;
	walk->thread_identity = thread_identity(task);
	walk->thread_pointer = thread_pointer(task);
	pinned_registers_read(&walk->registers, user_regs(task));
	walk->is_first_thread = task->pid == task->tgid;
	if (walk->process.walker == WALKER_PYTHON)
		python_walk(&context);
	else if (walk->process.walker == WALKER_PERL)
		perl_walk(&context);
	else if (walk->process.walker == WALKER_PHP)
		php_walk(&context);
	else if (walk->process.walker == WALKER_RUBY)
		ruby_walk(&context);
	else if (walk->process.walker == WALKER_GO)
		go_walk(&context);
	else
		code_copy(&context);
	if (walk->process.walker == WALKER_V8)
		v8_walk(&context);
	return slot;
}

/* Global, so that the verifier goes through it once in each program. */
__noinline int walk_own_task(void)
{
	return walk_task(bpf_get_current_task_btf(), false);
}

static __noinline int walk_foreign_task(struct task_struct *task)
{
	return walk_task(task, true);
}

/* Follow it with walk_end(). NULL if the process is no interpreter that we know of. */
static __always_inline struct walk *walk_begin(struct task_struct *task, const bool foreign)
{
	int slot = foreign ? walk_foreign_task(task) : walk_own_task();

	return slot == NO_WALK ? NULL : walk_in(slot);
}

static __always_inline __u32 walk_size(const struct walk *walk)
{
	return sizeof(walk->head) + walk->head.frame_count * sizeof(*walk->frames) + walk->head.texts_sz;
}

/* Writes the walk at `at` of a record, unless `room` is NULL, and gives its slot back. */
static __always_inline void walk_end(struct walk *walk, const volatile struct ring_shape *shape,
				     const struct ring_room *room, __u32 at)
{
	__u64 count = walk->head.frame_count, texts_sz = walk->head.texts_sz;

	barrier_var(count);
	barrier_var(texts_sz);
	if (room && count <= WALK_FRAMES_MAX && texts_sz <= sizeof(walk->texts)) {
		__u32 size = sizeof(walk->head) + count * sizeof(*walk->frames);

		bpf_probe_read_kernel(ring_slice(shape, room, at), size, &walk->head);
		bpf_probe_read_kernel(ring_slice(shape, room, at + size), texts_sz, walk->texts);
	}
	store_release(&walk->taken, false);
}
