/*
 * Stacks that wait for their event. They are named at once and copied, since the event may come after the
 * code is unmapped, as that of an execve does.
 */
#pragma once

#include "base/map.h"
#include "model/event.h"
#include "sources/stack/records.h"

struct pending_stack {
	struct pending_stack *older;
	enum stack_kind kind;
	u32 count; /* of this and the older ones */
	u64 time_ns;
	struct stack stack;
};

/* Starts out zeroed. */
struct pending_stacks {
	struct map by_thread;
	struct map ended;	     /* threads that the last sweep did not find */
	struct pending_stack *taken; /* lasts until the next is taken */
};

void pending_stacks_add(struct pending_stacks *pending, const struct stack_record *record,
			const struct stack *stack);
/*
 * The newest of the event's thread that is of this kind and from between these times, or NULL. It is
 * removed unless the event is unfinished.
 */
const struct pending_stack *pending_stacks_take(struct pending_stacks *pending, const struct event *event,
						enum stack_kind kind, u64 from_ns, u64 until_ns);
/* Drops what is left of threads that have ended. */
void pending_stacks_sweep(struct pending_stacks *pending);
void pending_stacks_free(struct pending_stacks *pending);
