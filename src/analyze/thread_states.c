/*
 * Tasks outside the target show up in sched events only where they meet a traced one, so their states cannot
 * be told. A thread counts as traced once the state dump, a fork or an event of its own says so.
 */
#include "analyze/thread_states.h"

#include <stdlib.h>

const char *const thread_state_names[] = { "unknown", "running", "runnable", "blocked" };
const char *const wake_cause_names[] = { NULL, "task", "timer", "block", "net", "irq" };

struct thread {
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
	struct event_kinds kinds;
	struct map threads; /* by tid */
	u64 now_ns;
	bool any_switch;
};

struct thread_states *thread_states_new(const struct trace_info *info, thread_interval_fn *found,
					void *context)
{
	struct thread_states *states = NEW(struct thread_states);

	*states = (struct thread_states){ found, context, .now_ns = info->start_ns };
	return states;
}

void thread_states_free(struct thread_states *states)
{
	if (!states)
		return;
	event_kinds_free(&states->kinds);
	map_free(&states->threads, free);
	free(states);
}

static struct thread *find(const struct thread_states *states, s32 tid)
{
	return map_get(&states->threads, (u32)tid);
}

/* NULL for the idle task, and for one that has no id here. */
static struct thread *follow(struct thread_states *states, struct task_name name, u64 ns)
{
	struct thread *thread = find(states, name.tid);

	if (!thread && name.tid > 0) {
		thread = NEW(struct thread);
		thread->open = (struct thread_interval){ name, ns, .cpu = ID_UNKNOWN };
		map_put(&states->threads, (u32)name.tid, thread);
	}
	return thread;
}

/* For an interval that turns out not to be what it seemed. */
static void doubt(struct thread *thread)
{
	thread->open = (struct thread_interval){ thread->open.thread, thread->open.ts, .cpu = ID_UNKNOWN };
}

/* Hands over the open interval, and opens one in `state`. */
static int change(struct thread_states *states, struct thread *thread, u64 ns, enum thread_state state,
		  struct error *err)
{
	struct thread_interval *open = &thread->open;

	ns = MAX(ns, open->ts);
	open->dur = ns - open->ts;
	int failed = open->dur && states->any_switch && thread->known
			     ? states->found(states->context, open, err)
			     : 0;

	*open = (struct thread_interval){ open->thread, ns, .state = state, ID_UNKNOWN };
	thread->known |= state != THREAD_UNKNOWN;
	thread->early_cause = WAKE_NONE;
	return failed;
}

static int forget(struct thread_states *states, s32 tid, u64 ns, struct error *err)
{
	struct thread *thread = map_remove(&states->threads, (u32)tid);
	int failed = thread ? change(states, thread, ns, THREAD_UNKNOWN, err) : 0;

	free(thread);
	return failed;
}

static int switch_out(struct thread_states *states, struct thread *thread, const struct event *event,
		      char letter, struct error *err)
{
	enum wake_cause early_cause = thread->early_cause;
	s32 cpu = thread->open.cpu;

	if (thread->open.state == THREAD_RUNNING && (cpu == event->cpu || cpu == ID_UNKNOWN))
		thread->open.cpu = event->cpu;
	else
		doubt(thread);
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

static int switch_in(struct thread_states *states, struct thread *thread, const struct event *event,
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
	} else {
		doubt(thread);
	}
	int failed = change(states, thread, event->ts, THREAD_RUNNING, err);

	open->cpu = event->cpu;
	return failed;
}

static int take_switch(struct thread_states *states, const struct event *event,
		       const struct event_layout *layout, struct error *err)
{
	struct thread *thread = find(states, event->tid);

	states->any_switch = true;
	if (thread && switch_out(states, thread, event, *role_enum(event, layout, ROLE_STATE), err))
		return -1;
	thread = find(states, role_id(event, layout, ROLE_TID));
	return thread ? switch_in(states, thread, event, err) : 0;
}

static enum wake_cause cause_of(const struct event *event, const struct event_layout *layout)
{
	const char *name = role_enum(event, layout, ROLE_CAUSE);

	for (enum wake_cause cause = WAKE_TIMER; cause < WAKE_CAUSE_COUNT; cause++)
		if (*name == *wake_cause_names[cause] && !strcmp(name, wake_cause_names[cause]))
			return cause;
	return role_flag(event, layout) ? WAKE_IRQ : WAKE_TASK;
}

static int take_waking(struct thread_states *states, const struct event *event,
		       const struct event_layout *layout, struct error *err)
{
	struct thread *thread = find(states, role_id(event, layout, ROLE_TID));

	if (!thread && *role_enum(event, layout, ROLE_STATE) == 'N' && find(states, event->tid))
		thread = follow(states, role_task(event, layout), event->ts);
	/* One that was preempted on its way to sleep is woken though it is runnable. */
	if (!thread || thread->open.state == THREAD_RUNNABLE)
		return 0;
	struct thread_interval *open = &thread->open;
	enum wake_cause cause = cause_of(event, layout);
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

static int take_state(struct thread_states *states, const struct event *event,
		      const struct event_layout *layout, struct error *err)
{
	char letter = *role_enum(event, layout, ROLE_STATE);
	struct thread *thread =
		letter == 'X' || letter == 'Z' ? NULL : follow(states, event_task(event), event->ts);
	bool running = role_flag(event, layout);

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

static int take_fork(struct thread_states *states, const struct event *event,
		     const struct event_layout *layout, struct error *err)
{
	struct task_name child = role_task(event, layout);
	struct thread *thread = find(states, child.tid);

	if (thread && thread->exit_ns && forget(states, child.tid, thread->exit_ns, err))
		return -1;
	memcpy(child.comm, event->comm, COMM_SZ);
	follow(states, child, event->ts);
	return 0;
}

/* An event that a thread can only make while it is traced, and running. */
static int take_own(struct thread_states *states, const struct event *event,
		    const struct event_layout *layout, struct error *err)
{
	u64 ns = event_end(event);
	s32 old_tid = layout->kind == KIND_EXEC ? role_id(event, layout, ROLE_TID) : ID_UNKNOWN;

	/* A thread that calls execve takes over its leader's id. */
	if (old_tid > 0 && old_tid != event->tid &&
	    (forget(states, old_tid, ns, err) || forget(states, event->tid, ns, err)))
		return -1;
	struct thread *thread = follow(states, event_task(event), ns);

	if (!thread || event->flags & (EVENT_UNFINISHED | EVENT_LATE))
		return 0;
	if (layout->kind == KIND_EXIT)
		thread->exit_ns = ns;
	if (thread->open.state == THREAD_RUNNING || !states->any_switch ||
	    (thread->open.state != THREAD_UNKNOWN && ns <= thread->open.ts))
		return 0;
	doubt(thread);
	return change(states, thread, ns, THREAD_RUNNING, err);
}

static bool bears_on_states(const struct event *event, const struct event_layout *layout)
{
	static const char *const others[] = { "syscall", "process", "signal", "cpu",	"wait",	  "irq",
					      "timer",	 "memory",  "block",  "net",	"socket", "ipc",
					      "pt",	 "tp",	    "usdt",   "uprobe", "kprobe" };
	const struct value *source = role_value(event, layout, ROLE_NAME);

	for (size_t i = 0; source && i < COUNT_OF(others); i++)
		if (value_equals(source, others[i]))
			return false;
	return true;
}

static int take_loss(struct thread_states *states, const struct event *event, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&states->threads, &at));) {
		struct thread *thread = slot->value;

		if (thread->open.state != THREAD_UNKNOWN && thread->open.ts <= event_end(event) &&
		    change(states, thread, event->ts, THREAD_UNKNOWN, err))
			return -1;
	}
	return 0;
}

int thread_states_add(struct thread_states *states, const struct event *event, struct error *err)
{
	const struct event_layout *layout = event_kinds_find(&states->kinds, event->type);

	states->now_ns = MAX(states->now_ns, event_end(event));
	switch (layout->kind) {
	case KIND_SWITCH:
		return take_switch(states, event, layout, err);
	case KIND_WAKING:
		return take_waking(states, event, layout, err);
	case KIND_STATE:
		return take_state(states, event, layout, err);
	case KIND_LOSS:
		return bears_on_states(event, layout) ? take_loss(states, event, err) : 0;
	case KIND_FORK:
		return take_own(states, event, layout, err) ? -1 : take_fork(states, event, layout, err);
	case KIND_EXEC:
	case KIND_EXIT:
	case KIND_SYSCALL:
	case KIND_SAMPLE:
		return take_own(states, event, layout, err);
	default:
		return 0;
	}
}

int thread_states_finish(struct thread_states *states, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&states->threads, &at));) {
		struct thread *thread = slot->value;

		thread->open.unfinished = !thread->exit_ns;
		if (change(states, thread, thread->exit_ns ? thread->exit_ns : states->now_ns, THREAD_UNKNOWN,
			   err))
			return -1;
	}
	return 0;
}
