/*
 * CPython. A thread has a state in each interpreter that it has entered, so the search for those goes on
 * after each chain of frames. Interpreters are listed with the newest first, and as a rule that is the
 * innermost.
 */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/python/layout.h"

#define PYTHON_OWNED_BY_GENERATOR 1
#define PYTHON_OWNED_BY_C_STACK 3 /* and higher: it marks an entry to the loop */
#define PYTHON_REFERENCE_MARKS 3
#define PYTHON_STRING_COMPACT 8
#define PYTHON_STRING_ASCII 16

static __always_inline void python_string(struct walk_context *context, struct walk_text *text, __u64 string)
{
	const struct python_layout *layout = walk_layout(context->walk);
	__u32 state = INT(string, string_state) >> (layout->string_kind_shift & 31), char_sz = state & 7;

	if (!(state & PYTHON_STRING_COMPACT))
		return;
	name_copy(context, text,
		  string + (state & PYTHON_STRING_ASCII ? layout->string_ascii : layout->string_wide),
		  WORD(string, string_length) * char_sz);
	if (text->coding && !(state & PYTHON_STRING_ASCII))
		text->coding = char_sz;
}

static __always_inline void python_end_run(struct walk *walk, __u64 anchor)
{
	__u64 last = walk->head.frame_count - 1;

	barrier_var(last);
	if (last < WALK_FRAMES_MAX && walk->frames[last].run == walk->head.run)
		walk->frames[last].anchor = anchor;
	walk->head.run++;
}

static __always_inline void python_add(struct walk_context *context, __u64 code, __u32 instruction)
{
	const struct python_layout *layout = walk_layout(context->walk);
	struct walk_frame *frame = frame_begin(context->walk);
	__u64 lines = WORD(code, code_lines);

	frame->instruction = instruction;
	frame->line = INT(code, code_first_line);
	python_string(context, &frame->name, WORD(code, code_name));
	python_string(context, &frame->source, WORD(code, code_file));
	text_copy(context, &frame->lines, lines + layout->bytes_data, WORD(lines, bytes_size),
		  WALK_LINES_SZ_MAX);
	frame_end(context->walk);
	context->walk->at = 0; /* no other thread of this interpreter can be ours */
}

/* By the size of its type, which needs no symbol. */
static __always_inline bool python_is_code(struct walk_context *context, __u64 code)
{
	struct walk *walk = context->walk;
	const struct python_layout *layout = walk_layout(walk);
	__u64 type = WORD(code, object_type);

	if (type != walk->python_code_type && WORD(type, type_size) == layout->code_sz)
		walk->python_code_type = type;
	return type && type == walk->python_code_type;
}

static __always_inline __s64 python_instruction(struct walk_context *context, __u64 frame, __u64 code)
{
	const struct python_layout *layout = walk_layout(context->walk);
	__u64 copy = layout->code_copies ? INT(frame, frame_copy_index) : 0, first = code + layout->code_sz;

	/* The array of copies starts with its length. */
	if (copy)
		first = word_at(context, WORD(code, code_copies) + (copy + 1) * sizeof(__u64));
	return (__s64)(WORD(frame, frame_instruction) - first) >> 1;
}

static __always_inline long python_seek(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct python_layout *layout = walk_layout(walk);
	long stop = seek_thread(context);

	if (!walk->extra)
		return stop;
	walk->python_cframe = walk->extra;
	walk->python_frame = layout->has_cframe ? WORD(walk->extra, threads.state_frame) : walk->extra;
	walk->extra = 0;
	return GO_ON;
}

static __always_inline long python_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct python_layout *layout = walk_layout(walk);
	__u64 frame = walk->python_frame;

	if (walk->failed)
		return STOP;
	if (!frame)
		return python_seek(context);
	__u8 owner = layout->frame_owner ? INT(frame, frame_owner) : 0;

	walk->python_frame = WORD(frame, frame_previous);
	if (owner >= PYTHON_OWNED_BY_C_STACK) {
		python_end_run(walk, frame);
		return GO_ON;
	}
	__u64 code = WORD(frame, frame_code) & ~PYTHON_REFERENCE_MARKS;

	/* For a moment as the loop is entered, the newest link is not set. */
	if (!python_is_code(context, code))
		return STOP;
	__s64 instruction = layout->frame_last_instruction ? (__s32)INT(frame, frame_last_instruction)
							   : python_instruction(context, frame, code);

	/* As in a traceback, a frame that has not begun to run is left out. */
	if (owner == PYTHON_OWNED_BY_GENERATOR || !layout->code_first_traceable ||
	    instruction >= INT(code, code_first_traceable))
		python_add(context, code, instruction);
	if (layout->frame_last_instruction) {
		walk->head.run++;
	} else if (layout->frame_is_entry && (__u8)INT(frame, frame_is_entry)) {
		python_end_run(walk, walk->python_cframe);
		walk->python_cframe = WORD(walk->python_cframe, cframe_previous);
	}
	return GO_ON;
}
WALK_STEP(python_step)

static __always_inline void python_walk(struct walk_context *context)
{
	context->walk->python_frame = context->walk->python_code_type = 0;
	seek_begin(context, context->walk->process.root);
	WALK_LOOP(python_step, THREAD_STEPS_MAX + WALK_STEPS_MAX);
}
