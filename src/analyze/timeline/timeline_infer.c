#include "analyze/timeline/timeline_infer.h"

#include "analyze/timeline/timeline_futex.h"
#include "base/clock.h"

/* A signal's handler may take this long, and the wait that follows it still be the same. */
#define HANDLER_NS (10 * NS_PER_MS)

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

/* NULL if it did not block. The shorter ones are a tracer's stops. */
static struct segment *longest_wait_in(struct timeline_thread *thread, const struct activity *call)
{
	struct segment *longest = NULL;
	u64 longest_ns = 0;

	for (size_t at = segments_before(thread, call->end);
	     at-- && thread->segments.items[at].ts >= call->ts;) {
		struct segment *wait = &thread->segments.items[at];
		u64 ns = segment_end(thread, wait) - wait->ts;

		if (wait->state == THREAD_BLOCKED && !wait->unfinished && ns > longest_ns) {
			longest = wait;
			longest_ns = ns;
		}
	}
	return longest;
}

/* With switches but no wake-ups, two kinds of call still tell what ended their wait. */
static void guess_wakers(struct timeline *self, struct timeline_thread *thread)
{
	for (size_t i = 0; i < thread->calls.count; i++) {
		const struct activity *call = &thread->calls.items[i];
		struct timeline_thread *child = call->other ? self->threads.items[call->other - 1] : NULL;
		struct segment *wait = call->interrupted ? NULL : longest_wait_in(thread, call);

		if (wait && timeline_call(self, call)->action == CALL_SLEEP) {
			wait->cause = WAKE_TIMER;
		} else if (wait && child && child->last_ns > wait->ts) {
			wait->cause = WAKE_TASK;
			wait->other = child;
		}
	}
}

/* Whether `list`, as call_object_name() gives it, has the first name of `ready`. */
static bool lists_first_of(const char *list, const char *ready)
{
	size_t size = strcspn(ready, ",");

	return size && memmem(list, strlen(list), ready, size);
}

/* A wait, and the call that it was in. */
struct called_wait {
	const struct segment *wait;
	const struct call_name *call;
};

/*
 * Whether a wait that timed out is part of a later one. curl waits for a socket in polls that time out, and
 * the GIL, HotSpot's monitors and timed mutexes do so for a futex.
 */
static bool times_out_into(const struct called_wait *first, const struct called_wait *later)
{
	const struct call_name *call = first->call;

	if (first->wait->cause != WAKE_TIMER || call->action != later->call->action)
		return false;
	if (call->action == CALL_FUTEX)
		return later->wait->cause == WAKE_TASK &&
		       futex_group(call->futex) == futex_group(later->call->futex);
	return call->lists_descriptors &&
	       (later->wait->cause == WAKE_NET || later->wait->cause == WAKE_TASK) &&
	       lists_first_of(call->object, later->call->object);
}

static bool is_restarted(const struct call_name *call, const struct call_name *later)
{
	/* These name what they found only once they have found it. */
	bool any_object = call->action == CALL_REAP || call->lists_descriptors;

	return call == later || (any_object && call->name == later->name) ||
	       !strcmp(later->name, "restart_syscall");
}

/*
 * Waits that a timeout or a signal parted are one, which the last one's waker ended. A thread that sends
 * something in between, or works for long, had stopped waiting.
 */
static void join_waits(const struct timeline *self, struct timeline_thread *thread)
{
	struct called_wait later = { 0 }; /* the last of the series that is being followed */
	size_t calls = thread->calls.count;
	u64 running_ns = 0;

	for (size_t at = thread->segments.count; at--;) {
		struct segment *wait = &thread->segments.items[at];
		u64 ns = segment_end(thread, wait) - wait->ts;

		running_ns += wait->state == THREAD_RUNNING ? ns : 0;
		if (wait->state != THREAD_BLOCKED)
			continue;
		for (; calls && thread->calls.items[calls - 1].ts > wait->ts; calls--)
			later.call = thread->calls.items[calls - 1].after_send ? NULL : later.call;
		struct activity *call = calls ? &thread->calls.items[calls - 1] : NULL;
		struct called_wait first = { .wait = wait,
					     .call = call && call->end > wait->ts ? timeline_call(self, call)
										  : NULL };
		bool joins = first.call && later.call && !wait->stopped && !later.wait->stopped &&
			     running_ns < ns / BRIEF_PARTS;

		if (joins && call->interrupted)
			joins = running_ns < HANDLER_NS && is_restarted(first.call, later.call);
		else if (joins)
			joins = times_out_into(&first, &later);
		running_ns = 0;
		if (!joins) {
			later = first;
			continue;
		}
		wait->cause = later.wait->cause;
		wait->other = later.wait->other;
		wait->unfinished = later.wait->unfinished;
		wait->resumed = call->interrupted || first.call->action == CALL_FUTEX;
		if (later.call->name == first.call->name)
			call->id = (u32)(later.call - self->calls.items) + 1;
		else
			later.call = first.call;
	}
}

void timeline_infer(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->threads.count; i++) {
		struct timeline_thread *thread = timeline->threads.items[i];

		if (!timeline->seen[KIND_WAKING])
			guess_wakers(timeline, thread);
		if (thread->segments.count)
			join_waits(timeline, thread);
		else if (thread->traced)
			guess_segments(timeline, thread);
	}
}
