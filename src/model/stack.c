#include "model/stack.h"

#include "base/hash.h"

void frame_seal(struct frame *frame)
{
	u64 id = hash_mix(hash_mix(0, frame->offset), (u64)frame->line << 32 | frame->flags);

	id = hash_text(hash_text(id, frame->function), frame->file);
	frame->id = hash_text(hash_text(id, frame->source), frame->runtime);
}

void stack_seal(struct stack *stack)
{
	stack->id = stack->cut;
	for (u32 i = stack->depth; i--;)
		stack->id = hash_mix(stack->id, stack->frames[i]->id);
}
