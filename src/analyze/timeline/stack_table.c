#include "analyze/timeline/stack_table.h"

#include <stdlib.h>

static const struct frame *keep_frame(struct stack_table *table, const struct frame *frame)
{
	struct frame *kept = map_get(&table->frame_by_id, frame->id);

	if (!kept) {
		kept = arena_alloc(&table->arena, sizeof(*kept));
		*kept = (struct frame){
			.function = intern_text(&table->texts, frame->function),
			.file = intern_text(&table->texts, frame->file),
			.runtime = intern_text(&table->texts, frame->runtime),
			.flags = frame->flags,
		};
		frame_seal(kept);
		map_put(&table->frame_by_id, frame->id, kept);
	}
	return kept;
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
		struct stack *kept = arena_alloc(&table->arena, sizeof(*kept));
		size_t size = copy.depth * sizeof(void *);

		*kept = copy;
		kept->frames = memcpy(arena_alloc(&table->arena, size), frames, size);
		array_push(&table->stacks, kept);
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
