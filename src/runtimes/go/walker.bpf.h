/*
 * Where a thread's two stacks are, and the pprof labels of the goroutine that a thread is running. They are a
 * slice of pairs of strings, or before 1.24 a map: `at` is then a bucket, and `outer` the next of the array
 * that ends at `outer_end`.
 */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/go/layout.h"

#define GO_LABEL_STEPS_MAX 256
#define GO_STRING_SZ 16
#define GO_MAP_LOG_AT 9
#define GO_MAP_BUCKETS_AT 16
#define GO_MAP_OLD_BUCKETS_AT 24
/* A bucket has 8 bytes of hashes, 8 keys, 8 values, and a link to its overflow. */
#define GO_BUCKET_SLOTS 8
#define GO_BUCKET_VALUES_AT (GO_BUCKET_SLOTS + GO_BUCKET_SLOTS * GO_STRING_SZ)
#define GO_BUCKET_NEXT_AT (GO_BUCKET_VALUES_AT + GO_BUCKET_SLOTS * GO_STRING_SZ)
#define GO_BUCKET_SZ (GO_BUCKET_NEXT_AT + 8)
#define GO_LEAST_HASH 5 /* lower ones mark a slot as empty or moved */

static __always_inline void go_string(struct walk_context *context, struct walk_text *text, __u64 string)
{
	__u64 size = word_at(context, string + 8);

	/* Two strings may start at one address. */
	context->walk->serial++;
	if (size)
		name_copy(context, text, word_at(context, string), size);
	else
		text->coding = TEXT_BYTES;
}

static __always_inline long go_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct go_layout *layout = walk_layout(walk);
	__u64 key = walk->at, value = key + GO_STRING_SZ;

	if (!layout->labels_are_map) {
		if (walk->at >= walk->end)
			return walk_finish(walk);
		walk->at += 2 * GO_STRING_SZ;
	} else if (!walk->at) {
		/* While a map grows, some pairs are still in the old array, from `extra` to `end`. */
		if (walk->outer >= walk->outer_end) {
			if (!walk->extra)
				return walk_finish(walk);
			walk->outer = walk->extra;
			walk->outer_end = walk->end;
			walk->extra = 0;
		}
		walk->at = walk->outer;
		walk->outer += GO_BUCKET_SZ;
		return GO_ON;
	} else {
		__u64 bucket = walk->at, slot = walk->head.run++ % GO_BUCKET_SLOTS;

		if (slot == GO_BUCKET_SLOTS - 1)
			walk->at = word_at(context, bucket + GO_BUCKET_NEXT_AT);
		if ((__u8)int_at(context, bucket + slot) < GO_LEAST_HASH)
			return GO_ON;
		key = bucket + GO_BUCKET_SLOTS + slot * GO_STRING_SZ;
		value = bucket + GO_BUCKET_VALUES_AT + slot * GO_STRING_SZ;
	}
	struct walk_frame *frame = frame_begin(walk);

	go_string(context, &frame->scope, key);
	go_string(context, &frame->name, value);
	frame_end(walk);
	return GO_ON;
}
WALK_STEP(go_step)

/* 0 unless `g` is a goroutine that has a thread. */
static __always_inline __u64 go_thread_of(struct walk_context *context, __u64 g)
{
	const struct go_layout *layout = walk_layout(context->walk);
	__u64 m = g ? WORD(g, g_m) : 0;

	return m && WORD(WORD(m, m_g0), g_m) == m ? m : 0;
}

/* A g starts with the bounds of its stack, and its `sched` with a stack pointer and an address. */
static __always_inline void go_find_stacks(struct walk_context *context, __u64 m, __u64 g)
{
	struct walk *walk = context->walk;
	const struct go_layout *layout = walk_layout(walk);
	struct go_stacks *stacks = (void *)walk->texts;
	__u64 g0 = WORD(m, m_g0), sp = walk->registers.sp;

	__builtin_memset(stacks, 0, sizeof(*stacks));
	walk->head.texts_sz = sizeof(*stacks);
	stacks->vdso_sp = WORD(m, m_vdso_sp);
	stacks->vdso_pc = stacks->vdso_sp ? WORD(m, m_vdso_pc) : 0;
	if (g)
		fetch(context, &stacks->low, 2 * sizeof(__u64), g);
	if (sp >= stacks->low && sp < stacks->high) {
		walk->own_top = stacks->high;
		/* The goroutine of a callback from C is locked to its thread. */
		if (INT(m, m_locked))
			walk->other_sp = stacks->system_sp = WORD(g0, g_sched);
		return;
	}
	if (sp >= word_at(context, g0) && sp < word_at(context, g0 + sizeof(__u64)))
		walk->own_top = walk->word;
	if (!g)
		return;
	fetch(context, &stacks->sp, 2 * sizeof(__u64), g + layout->g_sched);
	if (ARCH_HAS_LINK_REGISTER)
		stacks->link = WORD(g, g_link);
	stacks->system_sp = WORD(g0, g_sched);
	sp = stacks->vdso_sp >= stacks->low && stacks->vdso_sp < stacks->high ? stacks->vdso_sp : stacks->sp;
	if (sp >= stacks->low && sp < stacks->high) {
		walk->other_sp = sp;
		walk->other_top = stacks->high;
	}
}

static __always_inline void go_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct go_layout *layout = walk_layout(walk);
	/* Go code keeps its goroutine in a register. For C code it is in a thread-local word, as a rule. */
	__u64 m = go_thread_of(context, word_at(context, walk->thread_pointer + GOROUTINE_TLS_AT))
			  ?: go_thread_of(context, walk->registers.goroutine);
	__u64 g = m ? WORD(m, m_curg) : 0;

	if (m)
		go_find_stacks(context, m, g);
	/* Only samples have labels. */
	if (context->foreign)
		return;
	walk->failed = 0;
	__u64 labels = g ? WORD(g, g_labels) : 0;
	__u64 first = labels ? word_at(context, labels) : 0;

	if (!first) {
		walk_finish(walk);
		return;
	}
	if (layout->labels_are_map) {
		__u64 size = (__u64)GO_BUCKET_SZ << (int_at(context, first + GO_MAP_LOG_AT) & 31);

		walk->outer = word_at(context, first + GO_MAP_BUCKETS_AT);
		walk->outer_end = walk->outer ? walk->outer + size : 0;
		walk->extra = word_at(context, first + GO_MAP_OLD_BUCKETS_AT);
		walk->end = walk->extra + size / 2;
	} else {
		walk->at = first;
		walk->end = first + word_at(context, labels + 8) * 2 * GO_STRING_SZ;
	}
	WALK_LOOP(go_step, GO_LABEL_STEPS_MAX);
}
