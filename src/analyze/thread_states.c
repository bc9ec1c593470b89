/*
 * Tasks outside the target show up in sched events only where they meet a traced one, so their states cannot
 * be told. A thread counts as traced once the state dump, a fork or an event of its own says so.
 */
#include "analyze/thread_states.h"

#include <stdlib.h>

#include "base/map.h"

const char *const thread_state_names[] = {
	[THREAD_UNKNOWN] = "unknown",
	[THREAD_RUNNING] = "running",
	[THREAD_RUNNABLE] = "runnable",
	[THREAD_BLOCKED] = "blocked",
};
const char *const wake_cause_names[] = {
	[WAKE_TASK] = "task", [WAKE_TIMER] = "timer", [WAKE_BLOCK] = "block",
	[WAKE_NET] = "net",   [WAKE_IRQ] = "irq",
};

/* Any sleep under the ptrace back end, which sees no wake-ups, and a thread's events while it is stopped. */
#define LETTER_NOT_RUNNABLE '?'

struct tracked_thread {
	struct thread_interval open;
	u64 exit_ns;
	bool known; /* some state has been: there is no interval before the first */
	/* A wake-up can overtake the switch that puts its target to sleep. */
	enum wake_cause early_cause;
	struct task_name early_waker;
};

struct thread_states {
	thread_interval_fn *found;
	void *context;
	struct map threads; /* by tid */
	u64 now_ns;
	bool any_switch;
};

struct thread_states *thread_states_new(const struct trace_info *info, thread_interval_fn *found,
					void *context)
{
	struct thread_states *states = NEW(struct thread_states);

	*states = (struct thread_states){ .found = found, .context = context, .now_ns = info->start_ns };
	return states;
}

void thread_states_free(struct thread_states *states)
{
	if (!states)
		return;
	map_free(&states->threads, free);
	free(states);
}

static struct tracked_thread *find(const struct thread_states *states, s32 tid)
{
	return map_get(&states->threads, (u32)tid);
}

/* NULL for the idle task, and for one that has no id here. */
static struct tracked_thread *follow(struct thread_states *states, struct task_name name, u64 ns)
{
	struct tracked_thread *thread = find(states, name.tid);

	if (!thread && name.tid > 0) {
		thread = NEW(struct tracked_thread);
		thread->open = (struct thread_interval){ .thread = name, .ts = ns, .cpu = ID_UNKNOWN };
		map_put(&states->threads, (u32)name.tid, thread);
	}
	return thread;
}

/* For an interval that turns out not to be what it seemed. */
static void mark_unknown(struct tracked_thread *thread)
{
	thread->open = (struct thread_interval){ .thread = thread->open.thread,
						 .ts = thread->open.ts,
						 .cpu = ID_UNKNOWN };
}

/* Hands over the open interval, and opens one in `state`. */
static int change(struct thread_states *states, struct tracked_thread *thread, u64 ns,
		  enum thread_state state, struct error *err)
{
	struct thread_interval *open = &thread->open;

	ns = MAX(ns, open->ts);
	open->dur = ns - open->ts;
	int failed = open->dur && states->any_switch && thread->known
			     ? states->found(states->context, open, err)
			     : 0;

	*open = (struct thread_interval){
		.thread = open->thread,
		.ts = ns,
		.state = state,
		.cpu = ID_UNKNOWN,
	};
	thread->known |= state != THREAD_UNKNOWN;
	thread->early_cause = WAKE_NONE;
	return failed;
}

static int forget(struct thread_states *states, s32 tid, u64 ns, struct error *err)
{
	struct tracked_thread *thread = map_remove(&states->threads, (u32)tid);
	int failed = thread ? change(states, thread, ns, THREAD_UNKNOWN, err) : 0;

	free(thread);
	return failed;
}

static int switch_out(struct thread_states *states, struct tracked_thread *thread, const struct event *event,
		      char letter, struct error *err)
{
	enum wake_cause early_cause = thread->early_cause;
	s32 cpu = thread->open.cpu;

	if (thread->open.state == THREAD_RUNNING && (cpu == event->cpu || cpu == ID_UNKNOWN))
		thread->open.cpu = event->cpu;
	else
		mark_unknown(thread);
	thread->open.thread = event_task(event);
	if (letter == 'X' || letter == 'Z')
		return forget(states, event->tid, event->ts, err);
	enum thread_state state = letter == 'R' ? THREAD_RUNNABLE : letter ? THREAD_BLOCKED : THREAD_UNKNOWN;

	if (change(states, thread, event->ts, state, err))
		return -1;
	thread->open.preempted = state == THREAD_RUNNABLE;
	if (state == THREAD_BLOCKED) {
		thread->open.letter = letter;
		thread->early_cause = early_cause;
	}
	return 0;
}

static int switch_in(struct thread_states *states, struct tracked_thread *thread, const struct event *event,
		     struct error *err)
{
	struct thread_interval *open = &thread->open;

	if (open->state == THREAD_BLOCKED && thread->early_cause) {
		open->state = THREAD_RUNNABLE;
		open->letter = 0;
		open->cause = thread->early_cause;
		open->waker = thread->early_waker;
	}
	if (open->state == THREAD_RUNNABLE) {
		open->cpu = event->cpu;
		open->holder = event_task(event);
	} else if (open->letter != LETTER_NOT_RUNNABLE) {
		/* Its wake-up is missing. */
		mark_unknown(thread);
	}
	int failed = change(states, thread, event->ts, THREAD_RUNNING, err);

	open->cpu = event->cpu;
	return failed;
}

static int take_switch(struct thread_states *states, const struct event *event, struct error *err)
{
	struct tracked_thread *thread = find(states, event->tid);

	states->any_switch = true;
	if (thread && switch_out(states, thread, event, *tag_enum_name(event, TAG_STATE), err))
		return -1;
	thread = find(states, tag_id(event, TAG_PEER_TID));
	return thread ? switch_in(states, thread, event, err) : 0;
}

static enum wake_cause cause_of(const struct event *event)
{
	const char *name = tag_enum_name(event, TAG_CONTEXT);

	for (enum wake_cause cause = WAKE_TIMER; cause < WAKE_CAUSE_COUNT; cause++)
		if (*name == *wake_cause_names[cause] && !strcmp(name, wake_cause_names[cause]))
			return cause;
	return tag_flag(event, TAG_IN_INTERRUPT) ? WAKE_IRQ : WAKE_TASK;
}

static int take_waking(struct thread_states *states, const struct event *event, struct error *err)
{
	struct tracked_thread *thread = find(states, tag_id(event, TAG_PEER_TID));

	if (!thread && *tag_enum_name(event, TAG_STATE) == 'N' && find(states, event->tid))
		thread = follow(states, event_peer(event), event->ts);
	/* One that was preempted on its way to sleep is woken though it is runnable. */
	if (!thread || thread->open.state == THREAD_RUNNABLE)
		return 0;
	struct thread_interval *open = &thread->open;
	enum wake_cause cause = cause_of(event);
	struct task_name waker = cause == WAKE_TASK ? event_task(event) : (struct task_name){ 0 };

	if (open->state == THREAD_RUNNING) {
		thread->early_cause = cause;
		thread->early_waker = waker;
		return 0;
	}
	open->cause = cause;
	open->waker = waker;
	int failed = change(states, thread, event->ts, THREAD_RUNNABLE, err);

	open->cause = cause;
	open->waker = waker;
	return failed;
}

static int take_state(struct thread_states *states, const struct event *event, struct error *err)
{
	char letter = *tag_enum_name(event, TAG_STATE);
	struct tracked_thread *thread =
		letter == 'X' || letter == 'Z' ? NULL : follow(states, event_task(event), event->ts);
	bool running = tag_flag(event, TAG_RUNNING);

	states->any_switch = true;
	/* Switches are exact, and the dump reads a task that may be changing. */
	if (!thread || thread->open.state != THREAD_UNKNOWN || !letter || letter == 'N')
		return 0;
	enum thread_state state = running ? THREAD_RUNNING : letter == 'R' ? THREAD_RUNNABLE : THREAD_BLOCKED;
	int failed = change(states, thread, event->ts, state, err);

	if (state == THREAD_BLOCKED)
		thread->open.letter = letter;
	return failed;
}

static int take_fork(struct thread_states *states, const struct event *event, struct error *err)
{
	struct task_name child = event_peer(event);
	struct tracked_thread *thread = find(states, child.tid);

	if (thread && thread->exit_ns && forget(states, child.tid, thread->exit_ns, err))
		return -1;
	memcpy(child.comm, event->comm, COMM_SZ);
	follow(states, child, event->ts);
	return 0;
}

/* An event that a thread can only make while it is traced, and running. */
static int take_own(struct thread_states *states, const struct event *event, struct error *err)
{
	u64 ns = event_end(event);
	s32 old_tid = event->type->kind == KIND_EXEC ? tag_id(event, TAG_PEER_TID) : ID_UNKNOWN;

	/* A thread that calls execve takes over its leader's id. */
	if (old_tid > 0 && old_tid != event->tid &&
	    (forget(states, old_tid, ns, err) || forget(states, event->tid, ns, err)))
		return -1;
	struct tracked_thread *thread = follow(states, event_task(event), ns);

	if (!thread || (event->flags & (EVENT_UNFINISHED | EVENT_LATE)))
		return 0;
	if (event->type->kind == KIND_EXIT)
		thread->exit_ns = ns;
	if (thread->open.letter == LETTER_NOT_RUNNABLE && event->type->kind != KIND_SAMPLE)
		return 0;
	if (thread->open.state == THREAD_RUNNING || !states->any_switch ||
	    (thread->open.state != THREAD_UNKNOWN && ns <= thread->open.ts))
		return 0;
	mark_unknown(thread);
	return change(states, thread, ns, THREAD_RUNNING, err);
}

/* What is no group of the catalogue's, such as the tracking of tasks, may have held switches too. */
static bool bears_on_states(const struct event *loss)
{
	const struct value *source = tag_text(loss, TAG_NAME);
	const struct event_group *group = source ? catalogue_group_named(source->bytes, source->size) : NULL;

	return !group || group == catalogue_group_of(sched_switch_type.name);
}

static int take_loss(struct thread_states *states, const struct event *event, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&states->threads, &at));) {
		struct tracked_thread *thread = slot->value;

		if (thread->open.state != THREAD_UNKNOWN && thread->open.ts <= event_end(event) &&
		    change(states, thread, event->ts, THREAD_UNKNOWN, err))
			return -1;
	}
	return 0;
}

int thread_states_add(struct thread_states *states, const struct event *event, struct error *err)
{
	states->now_ns = MAX(states->now_ns, event_end(event));
	switch (event->type->kind) {
	case KIND_SWITCH:
		return take_switch(states, event, err);
	case KIND_WAKING:
		return take_waking(states, event, err);
	case KIND_STATE:
		return take_state(states, event, err);
	case KIND_LOSS:
		return bears_on_states(event) ? take_loss(states, event, err) : 0;
	case KIND_FORK:
		return take_own(states, event, err) ? -1 : take_fork(states, event, err);
	case KIND_EXEC:
	case KIND_EXIT:
	case KIND_SYSCALL:
	case KIND_SAMPLE:
		return take_own(states, event, err);
	default:
		return 0;
	}
}

int thread_states_finish(struct thread_states *states, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&states->threads, &at));) {
		struct tracked_thread *thread = slot->value;

		thread->open.unfinished = !thread->exit_ns;
		if (change(states, thread, thread->exit_ns ? thread->exit_ns : states->now_ns, THREAD_UNKNOWN,
			   err))
			return -1;
	}
	return 0;
}
