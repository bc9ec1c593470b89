#include "analyze/timeline/stack_table.h"

#include <stdlib.h>

#include "model/plumbing.h"

struct kept_frame {
	struct frame frame;
	enum stack_label label;
	bool is_plumbing;
};

static const struct frame *keep_frame(struct stack_table *table, const struct frame *frame)
{
	struct kept_frame *kept = map_get(&table->frame_by_id, frame->id);

	if (!kept) {
		kept = arena_alloc(&table->arena, sizeof(*kept));
		kept->frame = (struct frame){
			.function = intern_text(&table->texts, frame->function),
			.file = intern_text(&table->texts, frame->file),
			.source = frame->runtime ? intern_text(&table->texts, frame->source) : NULL,
			.runtime = intern_text(&table->texts, frame->runtime),
			.flags = frame->flags,
		};
		frame_seal(&kept->frame);
		kept->label = stack_label_of_frame(frame);
		kept->is_plumbing = frame_is_plumbing(&kept->frame);
		map_put(&table->frame_by_id, frame->id, kept);
	}
	return &kept->frame;
}

static void describe(struct kept_stack *kept)
{
	const struct stack *stack = &kept->stack;
	bool is_interpreted = false;

	for (u32 i = 0; i < stack->depth; i++) {
		const struct kept_frame *frame =
			CONTAINER_OF(stack->frames[i], const struct kept_frame, frame);

		kept->label = MAX(kept->label, frame->label);
		if (frame->is_plumbing && i + 1 < stack->depth)
			kept->label =
				MAX(kept->label, stack_label_of_call(&frame->frame, stack->frames[i + 1]));
		if (frame->is_plumbing || !frame->frame.function)
			continue;
		/* How an interpreter gets from one of its frames to the next is no part of the place. */
		if (is_interpreted && !frame->frame.runtime)
			continue;
		is_interpreted |= frame->frame.runtime != NULL;
		kept->site = hash_text(kept->site, frame->frame.function);
		kept->entry = stack->cut ? 0 : hash_text(0, frame->frame.function);
	}
}

u32 stack_table_add(struct stack_table *table, const struct stack *stack)
{
	u64 index = map_get_number(&table->index_by_id, stack->id);

	if (index)
		return (u32)index - 1;
	const struct frame *frames[STACK_DEPTH_MAX];
	struct stack copy = { .frames = frames,
			      .depth = MIN(stack->depth, STACK_DEPTH_MAX),
			      .cut = stack->cut };

	for (u32 i = 0; i < copy.depth; i++)
		frames[i] = keep_frame(table, stack->frames[i]);
	stack_seal(&copy);
	index = map_get_number(&table->index_by_copy, copy.id);
	if (!index) {
		struct kept_stack *kept = arena_alloc(&table->arena, sizeof(*kept));
		size_t size = copy.depth * sizeof(void *);

		*kept = (struct kept_stack){ .stack = copy };
		kept->stack.frames = memcpy(arena_alloc(&table->arena, size), frames, size);
		describe(kept);
		array_push(&table->stacks, &kept->stack);
		map_put_number(&table->index_by_copy, copy.id, index = table->stacks.count);
	}
	map_put_number(&table->index_by_id, stack->id, index);
	return (u32)index - 1;
}

void stack_table_free(struct stack_table *table)
{
	free(table->stacks.items);
	map_free(&table->index_by_id, NULL);
	map_free(&table->index_by_copy, NULL);
	map_free(&table->frame_by_id, NULL);
	intern_free(&table->texts);
	arena_free(&table->arena);
}
