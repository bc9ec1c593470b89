/*
 * Stacks that wait for their event. They are named at once and copied, since the event may come after the
 * code is unmapped, as that of an execve does.
 */
#pragma once

#include "base/map.h"
#include "model/event.h"
#include "sources/stack/records.h"

struct kept_stack {
	struct kept_stack *older;
	enum stack_kind kind;
	u32 count; /* of this and the older ones */
	u64 time_ns, drops;
	struct stack stack;
};

/* Starts out zeroed. */
struct kept {
	struct map by_thread;
	struct map ended;	  /* threads that the last sweep did not find */
	struct kept_stack *taken; /* lasts until the next is taken */
};

void kept_add(struct kept *kept, const struct stack_record *record, const struct stack *stack);
/*
 * The newest of the event's thread that is of this kind and not newer than `until_ns`, or NULL. It is
 * removed unless the event is unfinished.
 */
const struct kept_stack *kept_take(struct kept *kept, const struct event *event, enum stack_kind kind,
				   u64 until_ns);
/* Drops what is left of threads that have ended. */
void kept_sweep(struct kept *kept);
void kept_free(struct kept *kept);
