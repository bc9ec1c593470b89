#include "model/stack.h"

#include "base/hash.h"

void frame_seal(struct frame *frame)
{
	u64 id = hash_mix(hash_mix(0, frame->offset), (u64)frame->line << 32 | frame->flags);

	id = hash_text(hash_text(id, frame->function), frame->file);
	frame->id = hash_text(hash_text(hash_text(id, frame->source), frame->runtime), frame->build_id);
}

void frame_label(struct buffer *out, const struct frame *frame)
{
	if (frame->function || !frame->file) {
		buffer_add_text(out, frame->function ? frame->function : "[unknown]");
		return;
	}
	const char *slash = strrchr(frame->file, '/');

	buffer_add_text(out, slash ? slash + 1 : frame->file);
	buffer_add_char(out, '+');
	buffer_add_hex(out, frame->offset);
}

void stack_seal(struct stack *stack)
{
	stack->id = stack->cut;
	for (u32 i = stack->depth; i--;)
		stack->id = hash_mix(stack->id, stack->frames[i]->id);
}
