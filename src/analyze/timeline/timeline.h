/*
 * A recording boiled down to what each thread did when, small enough to hold in memory and walk backwards.
 * Times here count from the start of the trace. Texts are the target's bytes, not escaped.
 */
#pragma once

#include "analyze/call_object.h"
#include "analyze/thread_states.h"
#include "analyze/timeline/stack_table.h"
#include "base/intern.h"
#include "model/tags.h"

#define TIME_BITS 54
/* A thread that ran for under one part in so many of its timeout only looked at the clock. */
#define BRIEF_PARTS 10

/* How many of a sorted array's first items pass `test`, which speaks of `item`. */
#define COUNT_PASSING(array, test) \
	({ \
		size_t low = 0, high = (array)->count; \
		while (low < high) { \
			size_t middle = low + (high - low) / 2; \
			const __typeof__(*(array)->items) *item = &(array)->items[middle]; \
			if (test) \
				low = middle + 1; \
			else \
				high = middle; \
		} \
		low; \
	})

/* One state of a thread. It lasts until the next begins. */
struct segment {
	u64 ts : TIME_BITS;
	u64 state : 2; /* enum thread_state */
	u64 cause : 3; /* enum wake_cause */
	u64 uninterruptible : 1, stopped : 1, preempted : 1, unfinished : 1;
	u64 resumed : 1;	       /* it is counted with a later wait, which goes on with it */
	struct timeline_thread *other; /* who woke it, or had the CPU that it waited for; or NULL */
};
_Static_assert(sizeof(struct segment) == 16, "there may be more segments than events");

#define WOKEN_BY_INTERRUPT UINT32_MAX /* in place of a waker */

/* A call, a wait or a sample. */
struct activity {
	u64 ts, end;
	u32 id : 30;	     /* of the call or stack, plus 1 */
	u32 after_send : 1;  /* of a call: its thread has written past the standard streams since the last */
	u32 interrupted : 1; /* of a call: a signal ended it */
	u32 other;	     /* the index, plus 1, of the child that a call reaped or the waker of a wait */
};

/* In order of time, and not overlapping. */
typedef ARRAY(struct activity) activities;

/* A thread from one execve to the next. */
struct actor {
	u64 ts;
	struct timeline_thread *thread;
	char comm[COMM_SZ + 1];
	const char *command; /* NULL unless it began with an execve that was recorded */
};

struct timeline_thread {
	u32 index;
	s32 pid, tid;
	bool traced; /* of the others, only the name is known */
	bool exited;
	s32 exit_code, exit_signal;
	struct timeline_thread *parent; /* NULL unless its fork was recorded */
	struct timeline_thread *leader; /* its process's main thread, or itself if that was not seen */
	struct timeline_thread *exit_group_caller; /* kept by the leader; or NULL */
	s32 parent_pid;				   /* from the state dump, or 0 */
	u64 first_ns, last_ns;			   /* its own first and last events, or its fork */
	u64 exit_ns;
	u64 last_call_ns; /* the start of its last call, kept or not */
	ARRAY(struct actor *) actors;
	ARRAY(struct segment) segments;
	u64 end_ns;	  /* of the last segment */
	activities calls; /* those that blocked or took long */
	activities waits, samples;

	/* While the timeline is being built: */
	u64 blocked_ns;
	bool call_unfinished, wait_unfinished, sent;
	struct timeline_thread *net_target; /* whom the network woke while this thread ran */
	size_t net_segment;
};

struct call_name {
	const char *name, *object; /* the object is "" if there is none */
	enum call_action action;
	u64 futex;		/* its address, or 0 */
	bool lists_descriptors; /* a poll that names those that it waits for, as epoll does not */
};

struct loss_window {
	u64 ts, end;
};

struct timeline {
	struct sink sink;
	struct trace_info info;
	u64 end_ns, event_count;
	bool seen[KIND_COUNT];
	ARRAY(struct timeline_thread *) threads; /* in order of appearance */
	ARRAY(struct call_name) calls;
	ARRAY(struct loss_window) losses; /* in order, and not overlapping */
	struct stack_table stacks;

	struct map by_tid, outsiders, call_ids, switch_ins, futexes;
	struct intern texts;
	struct arena arena;
	struct buffer scratch;
	struct thread_states *states;
	const struct event *event; /* that is being added */
};

/* Adds what of it lies past the thread's last, behind an unknown one if there is a gap. */
void thread_add_segment(struct timeline_thread *thread, struct segment segment, u64 end_ns);

/* The traced thread that last had this id, or NULL. */
struct timeline_thread *timeline_thread(const struct timeline *timeline, s32 tid);
bool timeline_lost_between(const struct timeline *timeline, u64 from_ns, u64 to_ns);
/* What the thread was at the moment before `ns`. */
const struct actor *thread_actor_at(const struct timeline_thread *thread, u64 ns);
/* The last of the list that overlaps these times, or NULL. */
const struct activity *activities_find(const activities *list, u64 from_ns, u64 to_ns);
/* How many begin before `ns`. */
size_t segments_before(const struct timeline_thread *thread, u64 ns);
size_t activities_before(const activities *list, u64 ns);
/* The last blocked segment that overlaps these times, or NULL. */
const struct segment *thread_last_wait(const struct timeline_thread *thread, u64 from_ns, u64 to_ns);
/* These give NULL where that was not recorded. */
const struct call_name *timeline_wait_call(const struct timeline *timeline,
					   const struct timeline_thread *thread, const struct segment *wait);
const struct stack *timeline_wait_stack(const struct timeline *timeline, const struct timeline_thread *thread,
					const struct segment *wait);
/* Whether the segment is a wait that nothing but the thread's death, or the end of the trace, ended. */
bool segment_is_final(const struct timeline_thread *thread, const struct segment *segment);

static inline u64 timeline_time(const struct timeline *timeline, u64 ns)
{
	return MIN(MAX(ns, timeline->info.start_ns) - timeline->info.start_ns, ((u64)1 << TIME_BITS) - 1);
}

static inline const struct actor *thread_actor(const struct timeline_thread *thread)
{
	return thread->actors.items[thread->actors.count - 1];
}

static inline u64 segment_end(const struct timeline_thread *thread, const struct segment *segment)
{
	return segment + 1 < thread->segments.items + thread->segments.count ? segment[1].ts : thread->end_ns;
}

static inline u64 thread_end(const struct timeline_thread *thread)
{
	return MAX(thread->end_ns, thread->last_ns);
}

static inline bool timeline_has_sched(const struct timeline *timeline)
{
	return timeline->seen[KIND_SWITCH] || timeline->seen[KIND_STATE];
}

/* `call` may be NULL, and then so is the result. */
static inline const struct call_name *timeline_call(const struct timeline *timeline,
						    const struct activity *call)
{
	return call ? &timeline->calls.items[call->id - 1] : NULL;
}

/* Of a wait or a sample; NULL if that is NULL, or has none. */
static inline const struct stack *timeline_stack(const struct timeline *timeline,
						 const struct activity *activity)
{
	return activity && activity->id ? stack_table_get(&timeline->stacks, activity->id - 1) : NULL;
}
