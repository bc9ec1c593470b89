/*
 * Turns sched events into what each traced thread was doing: running, runnable or blocked. A thread's
 * intervals come in order, touch each other and are never empty. Memory depends on the count of threads.
 *
 * An interval is unknown from the start of a loss until the thread's next event, and wherever two events
 * contradict each other. A loss is announced at its end, so intervals that closed inside it are already out.
 */
#pragma once

#include "model/sink.h"
#include "model/tags.h"

enum thread_state {
	THREAD_UNKNOWN,
	THREAD_RUNNING,
	THREAD_RUNNABLE,
	THREAD_BLOCKED,
	THREAD_STATE_COUNT
};

enum wake_cause {
	WAKE_NONE,
	WAKE_TASK,
	WAKE_TIMER,
	WAKE_BLOCK,
	WAKE_NET,
	WAKE_IRQ,
	WAKE_CAUSE_COUNT
};

/* "running" and so on; "task" and so on, with NULL for WAKE_NONE. */
extern const char *const thread_state_names[THREAD_STATE_COUNT];
extern const char *const wake_cause_names[WAKE_CAUSE_COUNT];

struct thread_interval {
	struct task_name thread;
	u64 ts, dur;
	enum thread_state state;
	s32 cpu;	 /* where it ran, or got to run; otherwise ID_UNKNOWN */
	char letter;	 /* of a blocked thread: 'S', 'D' and so on */
	bool preempted;	 /* runnable since it left a CPU, not since a wake-up */
	bool unfinished; /* it lasted to the end of the trace */
	/* What ended a blocked or unknown interval, or began a runnable one. */
	enum wake_cause cause;
	struct task_name waker; /* for WAKE_TASK */
	/* Who had the CPU before a runnable thread got it. Its tid is 0 if nobody had. */
	struct task_name holder;
};

typedef int thread_interval_fn(void *context, const struct thread_interval *interval, struct error *err);

struct thread_states;

struct thread_states *thread_states_new(const struct trace_info *info, thread_interval_fn *found,
					void *context);
/* Give it every event: syscalls, forks and losses matter too. */
int thread_states_add(struct thread_states *states, const struct event *event, struct error *err);
/* Closes the open intervals at the last event's time. */
int thread_states_finish(struct thread_states *states, struct error *err);
void thread_states_free(struct thread_states *states);
