/*
 * Perl, built for threads. `outer` is a PERL_SI, `at` how many of its contexts are left, `end` their array,
 * and `extra` the statement that the next frame is in.
 */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/perl/layout.h"

#define PERL_TYPE_MASK 0xf
#define PERL_SORT_BLOCK 0
#define PERL_SUB 9
#define PERL_FORMAT 10
#define PERL_EVAL 11
#define PERL_EVAL_IS_BLOCK 0xc0	 /* or a try */
#define PERL_SUB_IS_NAMED 0x8000 /* it has a name in place of a glob */
#define PERL_HASH_HAS_NAME 0x02000000
/* glibc keeps the values of this many keys in the thread's own structure, 16 bytes apart. */
#define FIRST_KEY_COUNT 32

static __always_inline void perl_key(struct walk_context *context, struct walk_text *text, __u64 key)
{
	const struct perl_layout *layout = walk_layout(context->walk);

	if (key)
		name_copy(context, text, key + layout->key_text, INT(key, key_length));
}

static __always_inline void perl_name_sub(struct walk_context *context, struct walk_frame *frame, __u64 sub)
{
	const struct perl_layout *layout = walk_layout(context->walk);
	__u64 body = word_at(context, sub), name = WORD(body, sub_glob), package = WORD(body, sub_package);

	if (!(INT(body, sub_flags) & PERL_SUB_IS_NAMED)) {
		body = word_at(context, name);
		name = WORD(body, glob_name);
		package = WORD(body, glob_package);
	}
	perl_key(context, &frame->name, name);
	if (!package || !(INT(package, value_flags) & PERL_HASH_HAS_NAME))
		return;
	body = word_at(context, package);
	if (layout->package_array)
		body = WORD(package, package_array) + (WORD(body, package_last_bucket) + 1) * sizeof(__u64);
	name = WORD(body, package_name);
	perl_key(context, &frame->scope, INT(body, package_name_count) ? word_at(context, name) : name);
}

static __always_inline void perl_place(struct walk_context *context, __u64 cop)
{
	const struct perl_layout *layout = walk_layout(context->walk);

	context->walk->frame.line = INT(cop, cop_line);
	c_string_copy(context, &context->walk->frame.source, WORD(cop, cop_file));
}

static __always_inline long perl_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct perl_layout *layout = walk_layout(walk);
	struct walk_frame *frame = frame_begin(walk);

	if (walk->failed)
		return STOP;
	if (!walk->at && walk->outer) {
		walk->at = INT(walk->outer, stack_top) + 1;
		walk->end = WORD(walk->outer, stack_contexts);
		walk->outer = WORD(walk->outer, stack_previous);
		return GO_ON;
	}
	if (!walk->at) {
		/* Another thread starts in a sub. */
		if (walk->is_first_thread) {
			frame->kind = WALK_TOP_LEVEL;
			perl_place(context, walk->extra);
			frame_end(walk);
			walk->head.run++;
		}
		return walk_finish(walk);
	}
	__u64 record = walk->end + --walk->at * layout->context_sz;
	__u8 bits = int_at(context, record), type = bits & PERL_TYPE_MASK;

	if (type == PERL_SORT_BLOCK)
		walk->head.run++;
	if (type == PERL_SUB || type == PERL_FORMAT)
		perl_name_sub(context, frame, WORD(record, context_sub));
	else if (type == PERL_EVAL && !(bits & PERL_EVAL_IS_BLOCK))
		frame->kind = WALK_EVAL;
	else
		return GO_ON;
	perl_place(context, walk->extra);
	frame_end(walk);
	walk->extra = WORD(record, context_cop);
	/* What C code called has no op to return to. */
	if (!WORD(record, context_return))
		walk->head.run++;
	return GO_ON;
}
WALK_STEP(perl_step)

static __always_inline void perl_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct perl_layout *layout = walk_layout(walk);
	__u32 key = int_at(context, walk->process.root);

	if (key >= FIRST_KEY_COUNT)
		return;
	__u64 interpreter = word_at(context, walk->thread_identity + THREAD_KEYS_AT + key * 16);

	walk->outer = interpreter ? WORD(interpreter, interpreter_stack) : 0;
	if (!walk->outer) {
		walk_finish(walk);
		return;
	}
	walk->extra = WORD(interpreter, interpreter_cop);
	WALK_LOOP(perl_step, WALK_STEPS_MAX);
}
