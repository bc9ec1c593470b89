/* What can be told of a thread's waits only once all of them are known. */
#include "analyze/timeline/timeline_infer.h"

/* A thread that ran for under one part in so many of its timeout only looked at the clock. */
#define GLANCE_PARTS 10

/* Without sched events, waits and reaped children still show some of who waited for whom. */
static void guess_segments(struct timeline *self, struct timeline_thread *thread)
{
	const activities *list = thread->waits.count ? &thread->waits : &thread->calls;

	thread->end_ns = thread->first_ns;
	for (size_t i = 0; i < list->count; i++) {
		const struct activity *item = &list->items[i];
		enum wake_cause cause = !item->other			    ? WAKE_NONE
					: item->other == WOKEN_BY_INTERRUPT ? WAKE_IRQ
									    : WAKE_TASK;
		struct timeline_thread *other =
			cause == WAKE_TASK ? self->threads.items[item->other - 1] : NULL;
		struct segment wait = {
			.ts = item->ts,
			.state = THREAD_BLOCKED,
			.cause = cause,
			.other = other,
		};
		u64 end_ns = item->end;

		if (list == &thread->calls && (!other || other->last_ns <= item->ts))
			continue;
		if (list == &thread->calls)
			end_ns = MIN(end_ns, other->last_ns);
		else if (i + 1 == list->count && thread->wait_unfinished)
			wait = (struct segment){ .ts = item->ts,
						 .state = THREAD_BLOCKED,
						 .unfinished = true };
		thread_add_segment(thread, (struct segment){ .ts = thread->end_ns }, item->ts);
		thread_add_segment(thread, wait, end_ns);
	}
	thread_add_segment(thread, (struct segment){ .ts = thread->end_ns }, thread->last_ns);
}

/* Whether `list`, as call_object_name() gives it, has the first name of `ready`. */
static bool lists_first_of(const char *list, const char *ready)
{
	size_t size = strcspn(ready, ",");

	return size && memmem(list, strlen(list), ready, size);
}

/*
 * curl and event loops wait for a socket in polls that time out, and poll again. All of those are one wait,
 * which the last one's waker ended. A thread that sends something in between was waiting for its own timer.
 */
static void join_timeouts(const struct timeline *self, struct timeline_thread *thread)
{
	const struct segment *answer = NULL; /* the last wait of the loop that is being followed */
	const struct activity *answered = NULL;
	size_t calls = thread->calls.count;
	u64 running_ns = 0;

	for (size_t at = thread->segments.count; at--;) {
		struct segment *wait = &thread->segments.items[at];
		u64 ns = segment_end(thread, wait) - wait->ts;

		running_ns += wait->state == THREAD_RUNNING ? ns : 0;
		if (wait->state != THREAD_BLOCKED)
			continue;
		for (; calls && thread->calls.items[calls - 1].ts > wait->ts; calls--)
			answer = thread->calls.items[calls - 1].after_send ? NULL : answer;
		struct activity *call = calls ? &thread->calls.items[calls - 1] : NULL;
		bool polls = call && call->end > wait->ts && timeline_call(self, call)->action == CALL_POLL;

		if (polls && (wait->cause == WAKE_NET || wait->cause == WAKE_TASK)) {
			answer = wait;
			answered = call;
		} else if (polls && wait->cause == WAKE_TIMER && answer && running_ns < ns / GLANCE_PARTS &&
			   lists_first_of(timeline_call(self, call)->object,
					  timeline_call(self, answered)->object)) {
			wait->cause = answer->cause;
			wait->other = answer->other;
			call->id = answered->id;
		} else {
			answer = NULL;
		}
		running_ns = 0;
	}
}

void timeline_infer(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->threads.count; i++) {
		struct timeline_thread *thread = timeline->threads.items[i];

		if (thread->segments.count)
			join_timeouts(timeline, thread);
		else if (thread->traced)
			guess_segments(timeline, thread);
	}
}
