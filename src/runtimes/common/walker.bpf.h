/*
 * What the walkers are made of. A walk copies every name that it meets: by the time the recorder could ask,
 * the process may have ended or reused the memory. All its state is in a map's value, where the verifier
 * does not follow it, and so goes through each loop only once or twice.
 */
#pragma once

#include "arch/arch.bpf.h"
#include "bpf/common.bpf.h"
#include "runtimes/common/records.h"

#define WALK_STEPS_MAX (4 * WALK_FRAMES_MAX)
#define THREAD_STEPS_MAX 4096
#define SEEN_COUNT 256
#define LOWEST_ADDRESS 4096
#define GO_ON 0
#define STOP 1

struct walk {
	__u32 taken; /* by a program that is running */
	__u64 serial;
	__u64 word;
	__u32 failed; /* since the step began */
	/* Each walker gives these its own meaning. */
	__u64 at, end, outer, outer_end, extra;
	__u64 python_frame, python_cframe, python_code_type;
	/*
	 * For Go: the used part of the thread's other stack, and the top of the present one. 0 if not known.
	 */
	__u64 other_sp, other_top, own_top;
	__u64 thread_identity, thread_pointer;
	struct pinned_registers registers;
	__u32 is_first_thread;
	struct walked_process process;
	struct walk_frame frame;
	struct {
		__u64 address, serial;
		struct walk_text text;
	} seen[SEEN_COUNT];
	struct walk_head head;
	struct walk_frame frames[WALK_FRAMES_MAX];
	char texts[WALK_TEXTS_SZ +
		   WALK_LINES_SZ_MAX]; /* the verifier wants room for the longest at the end */
};

static __always_inline const void *walk_layout(const struct walk *walk)
{
	return walk->process.layout;
}

struct walk_context {
	struct walk *walk;
	struct task_struct *task;
	bool foreign; /* it is not the current task */
};

/*
 * Reading another task may sleep, and the verifier refuses that in most programs even where it cannot be
 * reached. So each walker is compiled twice, with `foreign` known.
 */
#define WALK_STEP(step) \
	static long step##_own(__u32 index, struct walk_context *context) \
	{ \
		return step(&(struct walk_context){ .walk = context->walk }); \
	} \
	static long step##_foreign(__u32 index, struct walk_context *context) \
	{ \
		return step(&(struct walk_context){ \
			.walk = context->walk, .task = context->task, .foreign = true }); \
	}
#define WALK_LOOP(step, max) \
	bpf_loop(max, context->foreign ? step##_foreign : step##_own, \
		 &(struct walk_context){ .walk = context->walk, .task = context->task }, 0)

static __always_inline long fetch(struct walk_context *context, void *to, __u64 size, __u64 address)
{
	if (context->foreign)
		return bpf_copy_from_user_task(to, size, (void *)address, context->task, 0);
	return bpf_probe_read_user(to, size, (void *)address);
}

/* These give 0 for what cannot be read, which is slow. */
static __always_inline __u64 word_at(struct walk_context *context, __u64 address)
{
	context->walk->failed |= fetch(context, &context->walk->word, sizeof(__u64), address);
	return context->walk->word;
}

static __always_inline __u32 int_at(struct walk_context *context, __u64 address)
{
	context->walk->failed |= fetch(context, &context->walk->word, sizeof(__u32), address);
	return context->walk->word;
}

#define WORD(base, member) word_at(context, (base) + layout->member)
#define INT(base, member) int_at(context, (base) + layout->member)

/* Leaves `text` unread if the bytes cannot be had. A recursion's names, and a file's, are copied once. */
static __always_inline void text_copy(struct walk_context *context, struct walk_text *text, __u64 address,
				      __u64 size, __u64 max)
{
	struct walk *walk = context->walk;
	typeof(&walk->seen[0]) seen = &walk->seen[(address * 0x9e3779b97f4a7c15) >> 56];
	__u64 at = walk->head.texts_sz, wanted = size < max ? size : max;

	if (seen->serial == walk->serial && seen->address == address) {
		*text = seen->text;
		return;
	}
	barrier_var(wanted);
	if (address < LOWEST_ADDRESS || at > WALK_TEXTS_SZ || wanted > WALK_LINES_SZ_MAX ||
	    fetch(context, walk->texts + at, wanted, address))
		return;
	*text = (struct walk_text){ .at = at, .size = wanted, .coding = TEXT_BYTES, .cut = size > max };
	walk->head.texts_sz += wanted;
	*seen = (typeof(*seen)){ .address = address, .serial = walk->serial, .text = *text };
}

static __always_inline void name_copy(struct walk_context *context, struct walk_text *text, __u64 address,
				      __u64 size)
{
	text_copy(context, text, address, size, WALK_NAME_SZ_MAX);
}

/* No helper reads another task's string, so this reads more and then looks for the NUL. */
static __always_inline void c_string_copy(struct walk_context *context, struct walk_text *text, __u64 address)
{
	struct walk *walk = context->walk;
	__u64 at = walk->head.texts_sz, size = WALK_NAME_SZ_MAX;

	barrier_var(at);
	if (at > WALK_TEXTS_SZ)
		return;
	if (fetch(context, walk->texts + at, size, address)) {
		/* The next page may not be there. */
		size = -address % WALK_NAME_SZ_MAX;
		if (!size || fetch(context, walk->texts + at, size, address))
			return;
	}
	long length = bpf_probe_read_kernel_str(walk->texts + at, size + 1, walk->texts + at) - 1;

	*text = (struct walk_text){ .at = at, .size = length, .coding = TEXT_BYTES, .cut = length == size };
	walk->head.texts_sz += length;
}

static __always_inline struct walk_frame *frame_begin(struct walk *walk)
{
	__builtin_memset(&walk->frame, 0, sizeof(walk->frame));
	return &walk->frame;
}

/* What could not be read of a frame's names costs only those. */
static __always_inline void frame_end(struct walk *walk)
{
	__u64 count = walk->head.frame_count;

	barrier_var(count);
	walk->failed = count >= WALK_FRAMES_MAX;
	if (count >= WALK_FRAMES_MAX)
		return;
	walk->frame.run = walk->head.run;
	walk->frames[count] = walk->frame;
	walk->head.frame_count++;
}

static __always_inline long walk_finish(struct walk *walk)
{
	walk->head.whole = !walk->failed;
	return STOP;
}

/* A list ends with NULL or, as a ring, at its head. Every layout with threads starts with them. */
static __always_inline long seek_thread(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct thread_layout *layout = walk_layout(walk);

	if (!walk->at || walk->at == walk->end) {
		if (!walk->outer || walk->outer == walk->outer_end)
			return walk_finish(walk);
		walk->end = walk->outer + layout->group_threads;
		walk->at = word_at(context, walk->end);
		walk->outer = WORD(walk->outer, group_next);
		return GO_ON;
	}
	__u64 native = layout->thread_native ? WORD(walk->at, thread_native) : walk->at;

	if (native && thread_is(walk->thread_identity, WORD(native, thread_id))) {
		__u64 state = WORD(walk->at, thread_state);

		walk->extra = state && WORD(state, state_frame) ? state : 0;
	}
	walk->at = WORD(walk->at, thread_next);
	return walk->extra != 0;
}
WALK_STEP(seek_thread)

static __always_inline void seek_begin(struct walk_context *context, __u64 root)
{
	struct walk *walk = context->walk;
	const struct thread_layout *layout = walk_layout(walk);

	walk->outer_end = root + layout->root_groups;
	walk->outer = word_at(context, walk->outer_end);
}

/* The state of this thread, or 0. The walk is whole already if the thread runs no interpreted code. */
static __always_inline __u64 find_thread(struct walk_context *context, __u64 root)
{
	seek_begin(context, root);
	WALK_LOOP(seek_thread, THREAD_STEPS_MAX);
	return context->walk->extra;
}
