/*
 * What each thread did in the latest interval. Rates come from a tally of its syscalls, times from /proc, and
 * what it is blocked on from the call that it was found in at the interval's end.
 */
#pragma once

#include "analyze/thread_states.h"
#include "base/map.h"
#include "model/thread_tally.h"

/* Each is for a second, so the first two are shares of a CPU. */
enum activity_figure {
	FIGURE_RUN,
	FIGURE_WAIT,
	FIGURE_CALLS,
	FIGURE_ERRORS,
	FIGURE_READ, /* bytes */
	FIGURE_WRITTEN,
	FIGURE_COUNT
};

struct thread_activity {
	struct task_name name;
	char *cgroup;		 /* "" if it is not known */
	enum thread_state state; /* for most of the interval */
	bool has_exited, has_times;
	char *blocked_in; /* a call and its object, or a kernel function; or "". The bytes are the target's */
	double figures[FIGURE_COUNT];
};

/* Starts out zeroed. */
struct activity_snapshot {
	ARRAY(struct thread_activity) threads;
	u64 end_ns, length_ns;
	u64 lost;
	bool lost_uncounted;
};

/* Starts out zeroed. */
struct activity {
	struct map threads;   /* by tid */
	u64 start_ns, end_ns; /* of the last interval */
	u64 lost;
	bool lost_uncounted;
};

void activity_add_tally(struct activity *activity, const struct thread_tally *tally);
void activity_add_event(struct activity *activity, const struct event *event);

/*
 * Ends an interval, or begins the first. Its tallies must be in, and `tasks` are those that are traced now.
 * Take the snapshot once the calls that were under way have come, as unfinished events.
 */
void activity_sample(struct activity *activity, const struct task_name *tasks, size_t count, u64 now_ns);
void activity_take_snapshot(struct activity *activity, struct activity_snapshot *snapshot);

void activity_snapshot_free(struct activity_snapshot *snapshot);
void activity_free(struct activity *activity);
