#include "analyze/thread_list.h"

#include <stdlib.h>

static struct listed_thread *add(struct thread_list *list, s32 pid, s32 tid, const struct event *event)
{
	const struct listed_thread *leader = pid == tid ? NULL : thread_list_find(list, pid);
	struct listed_thread thread = {
		.name = { .pid = pid, .tid = tid },
		.parent_pid = leader ? leader->parent_pid : ID_UNKNOWN,
		.first_ns = event->ts,
		.last_ns = event->ts,
		.exit_code = ID_UNKNOWN,
	};

	memcpy(thread.name.comm, event->comm, COMM_SZ);
	array_push(&list->threads, thread);
	map_put_number(&list->by_tid, (u32)tid, list->threads.count);
	return &list->threads.items[list->threads.count - 1];
}

/* The others can also be the events of a task that merely met a traced one, or that an interrupt hit. */
static bool proves_traced(const struct event_type *type)
{
	if (type->kind != KIND_OTHER)
		return type->kind != KIND_SWITCH && type->kind != KIND_WAKING && type->kind != KIND_IRQ;
	const struct event_group *group = catalogue_group_of(type->name);

	return group && group->only_of_traced;
}

/* A new task's first wake-up serves as well, where forks were not recorded. */
static void take_fork(struct thread_list *list, const struct event *event)
{
	s32 pid = tag_id(event, TAG_PEER_PID), tid = tag_id(event, TAG_PEER_TID);
	struct listed_thread *child = thread_list_find(list, tid);

	if (tid <= 0)
		return;
	if (!child || child->exited)
		child = add(list, pid, tid, event);
	if (pid != event->pid)
		child->parent_pid = event->pid;
}

void thread_list_add(struct thread_list *list, const struct event *event)
{
	if ((event->flags & EVENT_NO_TASK) || event->tid <= 0)
		return;
	struct listed_thread *thread = thread_list_find(list, event->tid);

	if (!thread && !proves_traced(event->type))
		return;
	if (!thread)
		thread = add(list, event->pid, event->tid, event);
	/* A thread that calls execve takes over the id of its leader, which has exited by then. */
	if (thread->exited && event->type->kind == KIND_EXEC)
		thread = add(list, event->pid, event->tid, event);
	if (thread->exited)
		return;
	if (event_end(event) >= thread->last_ns)
		memcpy(thread->name.comm, event->comm, COMM_SZ);
	thread->first_ns = MIN(thread->first_ns, event->ts);
	thread->last_ns = MAX(thread->last_ns, event_end(event));
	if (event->type->kind == KIND_EXIT) {
		const char *signal = tag_enum_name(event, TAG_SIGNAL);

		thread->exited = true;
		thread->exit_code = tag_id(event, TAG_EXIT_CODE);
		thread->exit_signal = *signal ? signal : NULL;
	} else if (event->type->kind == KIND_STATE) {
		thread->parent_pid = tag_id(event, TAG_PEER_PID);
	} else if (event->type->kind == KIND_FORK ||
		   (event->type->kind == KIND_WAKING && *tag_enum_name(event, TAG_STATE) == 'N')) {
		take_fork(list, event);
	}
}

void thread_list_free(struct thread_list *list)
{
	free(list->threads.items);
	map_free(&list->by_tid, NULL);
}
