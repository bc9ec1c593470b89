/* The traced threads of a trace, in order of appearance. An id that is used again starts a new entry. */
#pragma once

#include <assert.h>

#include "base/map.h"
#include "model/tags.h"

struct listed_thread {
	struct task_name name; /* its last */
	s32 parent_pid;	       /* of its process, or ID_UNKNOWN */
	u64 first_ns, last_ns;
	bool exited;
	s32 exit_code;		 /* or ID_UNKNOWN */
	const char *exit_signal; /* or NULL */
};

/* Starts out zeroed. */
struct thread_list {
	ARRAY(struct listed_thread) threads;
	struct map by_tid; /* 1 + the place of its newest entry */
};

void thread_list_add(struct thread_list *list, const struct event *event);
void thread_list_free(struct thread_list *list);

/* The newest entry, which lasts until the next event; NULL for a task that is not known to be traced. */
static inline struct listed_thread *thread_list_find(const struct thread_list *list, s32 tid)
{
	u64 number = map_get_number(&list->by_tid, (u32)tid);

	assert(!number || list->threads.items);
	return number ? &list->threads.items[number - 1] : NULL;
}
