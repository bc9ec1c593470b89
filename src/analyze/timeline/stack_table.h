/* Keeps copies of stacks. Two that run through the same functions are one, whatever their offsets. */
#pragma once

#include "analyze/timeline/stack_label.h"
#include "base/intern.h"
#include "model/stack.h"

/* Each stack of a table is one of these. */
struct kept_stack {
	struct stack stack;
	enum stack_label label;
	u64 site;  /* a hash of the frames past the kernel and the standard libraries; 0 if there are none */
	u64 entry; /* likewise of the outermost of those, unless the stack is cut */
};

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

/* `stack` is a table's, or NULL. */
static inline const struct kept_stack *stack_kept(const struct stack *stack)
{
	static const struct kept_stack none;

	return stack ? CONTAINER_OF(stack, const struct kept_stack, stack) : &none;
}
