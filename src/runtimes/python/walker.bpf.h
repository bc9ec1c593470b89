/* CPython 3.11 and later. `at` is a _PyInterpreterFrame, and before 3.12 `outer` is its _PyCFrame. */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/python/layout.h"

#define PYTHON_OWNED_BY_GENERATOR 1
#define PYTHON_OWNED_BY_C_STACK 3
#define PYTHON_STRING_COMPACT 0x20
#define PYTHON_STRING_ASCII 0x40

static __always_inline void python_string(struct walk_context *context, struct walk_text *text, __u64 string)
{
	const struct python_layout *layout = walk_layout(context->walk);
	__u32 state = INT(string, string_state), char_sz = (state >> 2) & 7;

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
}

static __always_inline long python_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct python_layout *layout = walk_layout(walk);
	__u64 frame = walk->at;

	if (!frame || walk->failed)
		return walk_finish(walk);
	__u8 owner = INT(frame, frame_owner);

	walk->at = WORD(frame, frame_previous);
	if (owner == PYTHON_OWNED_BY_C_STACK) {
		python_end_run(walk, frame);
		return GO_ON;
	}
	__u64 code = WORD(frame, frame_code);
	__s64 instruction = (__s64)(WORD(frame, frame_instruction) - code - layout->code_instructions) >> 1;

	/* For a moment as the loop is entered, the newest link is not set. */
	if (WORD(code, object_type) != walk->process.check)
		return STOP;
	/* As in a traceback, a frame that has not begun to run is left out. */
	if (owner == PYTHON_OWNED_BY_GENERATOR || instruction >= INT(code, code_first_traceable))
		python_add(context, code, instruction);
	if (layout->frame_is_entry && (__u8)INT(frame, frame_is_entry)) {
		python_end_run(walk, walk->outer);
		walk->outer = WORD(walk->outer, cframe_previous);
	}
	return GO_ON;
}
WALK_STEP(python_step)

static __always_inline void python_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct python_layout *layout = walk_layout(walk);

	if (!find_thread(context, walk->process.root))
		return;
	walk->at = walk->outer = walk->extra;
	if (layout->has_cframe)
		walk->at = WORD(walk->outer, threads.state_frame);
	WALK_LOOP(python_step, WALK_STEPS_MAX);
}
