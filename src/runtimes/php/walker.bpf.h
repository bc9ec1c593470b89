/* PHP, built without threads. `at` is a zend_execute_data. */
#pragma once

#include "runtimes/common/walker.bpf.h"

#include "runtimes/php/layout.h"

#define PHP_INTERNAL_FUNCTION 1
#define PHP_CALL_TOP (1 << 17) /* C code called it */

static __always_inline void php_string(struct walk_context *context, struct walk_text *text, __u64 string)
{
	const struct php_layout *layout = walk_layout(context->walk);

	name_copy(context, text, string + layout->string_text, WORD(string, string_length));
}

static __always_inline void php_place(struct walk_context *context, __u64 call, __u64 function)
{
	struct walk *walk = context->walk;
	const struct php_layout *layout = walk_layout(walk);
	__u64 first = WORD(function, function_ops), size = INT(function, function_op_count) * layout->op_sz;
	/* The loop keeps its frame and its op in registers, and stores the op only before it calls out. */
	bool in_register = walk->registers.php_frame == call && walk->registers.php_op - first < size;
	__u64 op = in_register ? walk->registers.php_op : WORD(call, frame_op);

	if (op - first < size)
		walk->frame.line = INT(op, op_line);
	php_string(context, &walk->frame.source, WORD(function, function_file));
}

static __always_inline long php_step(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct php_layout *layout = walk_layout(walk);
	struct walk_frame *frame = frame_begin(walk);
	__u64 call = walk->at;

	if (!call || walk->failed)
		return walk_finish(walk);
	__u64 function = WORD(call, frame_function);

	walk->at = WORD(call, frame_previous);
	if (!function || walk->failed)
		return GO_ON;
	__u64 name = WORD(function, function_name), class = WORD(function, function_class);
	bool is_internal = (__u8)int_at(context, function) == PHP_INTERNAL_FUNCTION;

	/* A fiber's stack starts with an internal function that has no name. */
	if (is_internal && !name)
		return GO_ON;
	if (name)
		php_string(context, &frame->name, name);
	else
		frame->kind = WALK_TOP_LEVEL;
	if (name && class)
		php_string(context, &frame->scope, WORD(class, class_name));
	if (!is_internal)
		php_place(context, call, function);
	frame_end(walk);
	if (!is_internal && (INT(call, frame_info) & PHP_CALL_TOP))
		walk->head.run++;
	return GO_ON;
}
WALK_STEP(php_step)

static __always_inline void php_walk(struct walk_context *context)
{
	struct walk *walk = context->walk;
	const struct php_layout *layout = walk_layout(walk);

	if (!walk->is_first_thread) {
		walk_finish(walk);
		return;
	}
	walk->at = WORD(walk->process.root, globals_frame);
	WALK_LOOP(php_step, WALK_STEPS_MAX);
}
