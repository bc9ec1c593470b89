#include "output/stack_phrases.h"

#include "model/plumbing.h"
#include "output/function_name.h"
#include "output/phrases.h"

#define FUNCTION_SZ 48

/* The function, or else the file in brackets. */
static void phrase_frame(struct buffer *out, const struct frame *frame, size_t limit)
{
	const char *slash = frame->file ? strrchr(frame->file, '/') : NULL;

	if (frame->function) {
		phrase_function(out, frame->function, limit);
		return;
	}
	const char *file = slash ? slash + 1 : frame->file ? frame->file : "unknown";

	buffer_add_text(out, *file == '[' ? "" : "[");
	phrase_name(out, file, limit);
	buffer_add_text(out, *file == '[' ? "" : "]");
}

/* Frames with no name, in one file, read as one. */
static bool repeats(const struct stack *stack, u32 at)
{
	const struct frame *frame = stack->frames[at], *callee = stack->frames[at - 1];

	return !frame->function && !callee->function && frame->file == callee->file;
}

/* The first frame from `at` on that is the program's own, or the stack's depth. */
static u32 program_start(const struct stack *stack, u32 at)
{
	while (at < stack->depth && frame_is_plumbing(stack->frames[at]))
		at++;
	/* A stripped interpreter's way from a script to libc says nothing. */
	for (u32 script = at; script < stack->depth && !stack->frames[at]->function; script++)
		if (stack->frames[script]->runtime && !frame_is_plumbing(stack->frames[script]))
			return script;
	return at;
}

/* In few frames, those of an interpreter or a standard library would crowd out the program's. */
static void add_frames(struct buffer *out, const struct stack *stack, u32 first, u32 count)
{
	u32 at = first, end = stack->depth;
	bool brief = count < STACK_DEPTH_MAX;

	while (brief && end > first && !stack->frames[end - 1]->runtime)
		end--;
	bool only_interpreted = brief && end > first,
	     has_program = program_start(stack, first) < stack->depth;

	for (end = only_interpreted ? end : stack->depth; at < end && count; at++) {
		const char *function = stack->frames[at]->function;

		if (at > first && (only_interpreted ? !stack->frames[at]->runtime : repeats(stack, at)))
			continue;
		if (at > first && brief && has_program && frame_is_plumbing(stack->frames[at]))
			continue;
		buffer_add_text(out, at > first ? " < " : "");
		phrase_frame(out, stack->frames[at], brief ? FUNCTION_SZ : 0);
		count--;
		if (function && !strcmp(function, "main") && !stack->frames[at]->runtime)
			return;
	}
	buffer_add_text(out, at < end || stack->cut ? " < ..." : "");
}

static u32 first_telling_frame(const struct stack *stack, enum stack_start start)
{
	u32 at = start == STACK_FROM_PROGRAM ? program_start(stack, 0) : 0;

	/* A runtime's own thread has no frame of the program's. */
	if (at == stack->depth)
		for (at = 0; at < stack->depth && frame_is_system(stack->frames[at]);)
			at++;
	if (start == STACK_WHOLE || (at && at < stack->depth))
		return at;
	for (at = 0; at + 1 < stack->depth && (stack->frames[at]->flags & FRAME_KERNEL); at++)
		if (stack->frames[at]->function && !strstr(stack->frames[at]->function, "schedule"))
			break;
	return at;
}

void phrase_stack(struct buffer *out, const struct stack *stack, enum stack_start start, u32 frames)
{
	u32 first = first_telling_frame(stack, start), end = stack->depth;

	/* Below a thread's own function there is only libc, and below that a program's entry point. */
	if (!stack->cut && end > first + 2 && frame_is_plumbing(stack->frames[end - 2]))
		end--;
	while (!stack->cut && end > first && frame_is_plumbing(stack->frames[end - 1]))
		end--;
	add_frames(out,
		   &(struct stack){ .frames = stack->frames,
				    .depth = end > first ? end : stack->depth,
				    .cut = stack->cut },
		   first, frames);
}
