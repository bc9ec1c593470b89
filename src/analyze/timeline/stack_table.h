/* Keeps copies of stacks. Two that run through the same functions are one, whatever their offsets. */
#pragma once

#include "base/intern.h"
#include "model/stack.h"

/* Starts out zeroed. */
struct stack_table {
	ARRAY(const struct stack *) stacks;
	struct map index_by_id, index_by_copy, frame_by_id;
	struct intern texts;
	struct arena arena;
};

u32 stack_table_add(struct stack_table *table, const struct stack *stack);
void stack_table_free(struct stack_table *table);

static inline const struct stack *stack_table_get(const struct stack_table *table, u32 index)
{
	return table->stacks.items[index];
}
