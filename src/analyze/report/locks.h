/* The locks that threads had to wait for: pthread mutexes, the GIL, Java's monitors and their like. */
#pragma once

#include "analyze/filter.h"
#include "analyze/timeline/timeline.h"

struct contended_lock {
	s32 pid;
	u64 address; /* of the futex; 0 for a lock whose waiters each have their own */
	enum stack_label label;
	u64 waits, ns, longest_ns;
	/* Who waited longest, and who was waited for longest, each with its stack. Any may be NULL. */
	const struct actor *waiter, *holder;
	const struct stack *waiter_stack, *holder_stack;
};

/* Release with free(locks.items). */
typedef ARRAY(struct contended_lock) contended_locks;

/* The longest waited for in `scope` first. `out` starts out zeroed, and points into the timeline. */
void locks_find(contended_locks *out, const struct timeline *timeline, const struct filter *scope);
