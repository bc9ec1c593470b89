/* Ruby. `at` is an rb_control_frame_t, in an array that ends at `end`. */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/ruby/layout.h"

#define RUBY_FRAME_FINISHES 0x20 /* C code called it */
#define RUBY_FRAME_IS_C 0x80
#define RUBY_TYPE_MASK 0x1f
#define RUBY_STRING 5
#define RUBY_STRING_ON_HEAP (1 << 13)
#define RUBY_STRING_LENGTH_SHIFT 14
#define RUBY_STRING_LENGTH_MASK 31
#define RUBY_ARRAY_EMBEDDED (1 << 13)
/*
 * A bit for each position says whether an entry starts there. The counts of set bits up to the first 54 are
 * stored, 9 to a word. Each further block of 512 has the count before it, a word with the counts before each
 * of its words of bits, and those.
 */
#define RUBY_DIRECT_RANKS 54
#define RUBY_BLOCK_BITS 512
#define RUBY_BLOCK_SZ 80

static __always_inline void ruby_string(struct walk_context *context, struct walk_text *text, __u64 string)
{
	const struct ruby_layout *layout = walk_layout(context->walk);
	__u64 flags = word_at(context, string), address = string + layout->string_embedded;
	__u64 size = (flags >> RUBY_STRING_LENGTH_SHIFT) & RUBY_STRING_LENGTH_MASK;

	if ((flags & RUBY_TYPE_MASK) != RUBY_STRING)
		return;
	if (flags & RUBY_STRING_ON_HEAP)
		address = WORD(string, string_pointer);
	/* In 3.1 a short string's bytes take the place of its length. */
	if ((flags & RUBY_STRING_ON_HEAP) || layout->string_embedded != layout->string_length)
		size = WORD(string, string_length);
	name_copy(context, text, address, size);
}

static __always_inline __u32 ruby_rank(struct walk_context *context, __u64 table, __u64 position)
{
	if (position < RUBY_DIRECT_RANKS)
		return (word_at(context, table + position / 9 * 8) >> (position % 9 * 7)) & 0x7f;
	position -= RUBY_DIRECT_RANKS;
	__u64 block = table + RUBY_DIRECT_RANKS / 9 * 8 + position / RUBY_BLOCK_BITS * RUBY_BLOCK_SZ;
	__u64 word = position % RUBY_BLOCK_BITS / 64;
	__u32 rank = int_at(context, block);

	if (word)
		rank += (word_at(context, block + 8) >> ((word - 1) * 9)) & 0x1ff;
	return rank + __builtin_popcountll(word_at(context, block + 16 + word * 8) << (63 - position % 64));
}

static __always_inline void ruby_add(struct walk_context *context, __u64 body, __u64 pc)
{
	const struct ruby_layout *layout = walk_layout(context->walk);
	struct walk_frame *frame = frame_begin(context->walk);
	__u64 position = (pc - WORD(body, body_code)) / 8, path = WORD(body, body_path);
	__u32 count = INT(body, body_entry_count), rank = count;

	/* `pc` is past the instruction that is running. */
	if (count > 1)
		rank = ruby_rank(context, WORD(body, body_ranks), position ? position - 1 : 0);
	if (rank - 1 < count)
		frame->line = int_at(context, WORD(body, body_entries) + (rank - 1) * layout->entry_sz);
	__u64 flags = word_at(context, path);

	/* Or else it is the pair of the path as given and the real one. */
	if ((flags & RUBY_TYPE_MASK) != RUBY_STRING)
		path = word_at(context, flags & RUBY_ARRAY_EMBEDDED ? path + layout->array_embedded
								    : WORD(path, array_pointer));
	ruby_string(context, &frame->source, path);
	ruby_string(context, &frame->name, WORD(body, body_label));
	frame_end(context->walk);
}

static __always_inline long ruby_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct ruby_layout *layout = walk_layout(walk);
	__u64 frame = walk->at;

	if (frame >= walk->end || walk->failed)
		return walk_finish(walk);
	__u64 flags = word_at(context, WORD(frame, frame_environment)), pc = WORD(frame, frame_pc);

	walk->at += layout->frame_sz;
	if ((flags & RUBY_FRAME_IS_C) || !pc || walk->failed)
		return GO_ON;
	ruby_add(context, WORD(WORD(frame, frame_iseq), iseq_body), pc);
	if (flags & RUBY_FRAME_FINISHES)
		walk->head.run++;
	return GO_ON;
}
WALK_STEP(ruby_step)

static __always_inline void ruby_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct ruby_layout *layout = walk_layout(walk);
	__u64 machine = word_at(context, walk->process.root);

	if (!machine || !find_thread(context, machine))
		return;
	walk->at = WORD(walk->extra, threads.state_frame);
	/* The outermost frame is a dummy. */
	walk->end =
		WORD(walk->extra, state_stack) + WORD(walk->extra, state_stack_words) * 8 - layout->frame_sz;
	WALK_LOOP(ruby_step, WALK_STEPS_MAX);
}
