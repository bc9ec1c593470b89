/* What futex calls tell beyond thread states: who held a mutex, and who ended a wait that timed out. */
#pragma once

#include "analyze/timeline/timeline.h"

/* For each futex call of `thread`, which lasted for `call`. */
void timeline_add_futex(struct timeline *timeline, struct timeline_thread *thread, const struct event *event,
			const struct activity *call);
/* Whether it was ever seen to be a pthread mutex. */
bool timeline_is_mutex(const struct timeline *timeline, s32 pid, u64 address);
/* The thread that held it when it was last seen, or NULL. */
const struct timeline_thread *timeline_mutex_owner(const struct timeline *timeline, s32 pid, u64 address);

/* A glibc condition variable waits on two neighbouring words in turn. */
static inline u64 futex_group(u64 address)
{
	return address & ~(u64)7;
}
