#include "model/stack.h"

#include "base/hash.h"

void frame_seal(struct frame *frame)
{
	const char *texts[] = { frame->function, frame->file, frame->source, frame->runtime,
				frame->build_id };

	frame->id = hash_mix(hash_mix(0, frame->offset), ((u64)frame->line << 32) | frame->flags);
	frame->text_sz = 0;
	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		size_t size = texts[i] ? strlen(texts[i]) : 0;

		frame->id = texts[i] ? hash_bytes(frame->id, texts[i], size) : hash_text(frame->id, NULL);
		frame->text_sz += size;
	}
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
