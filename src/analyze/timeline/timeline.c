#include "analyze/timeline/timeline.h"

bool timeline_lost_between(const struct timeline *timeline, u64 from_ns, u64 to_ns)
{
	size_t count = COUNT_PASSING(&timeline->losses, item->ts <= to_ns);

	return count && timeline->losses.items[count - 1].end >= from_ns;
}

const struct actor *thread_actor_at(const struct timeline_thread *thread, u64 ns)
{
	size_t count = COUNT_PASSING(&thread->actors, (*item)->ts < ns);

	return thread->actors.items[count ? count - 1 : 0];
}

const struct activity *activities_find(const activities *list, u64 from_ns, u64 to_ns)
{
	size_t count = activities_before(list, to_ns);

	return count && list->items[count - 1].end > from_ns ? &list->items[count - 1] : NULL;
}

size_t segments_before(const struct timeline_thread *thread, u64 ns)
{
	return COUNT_PASSING(&thread->segments, item->ts < ns);
}

size_t activities_before(const activities *list, u64 ns)
{
	return COUNT_PASSING(list, item->ts < ns);
}

const struct segment *thread_last_wait(const struct timeline_thread *thread, u64 from_ns, u64 to_ns)
{
	for (size_t at = segments_before(thread, to_ns); at--;) {
		const struct segment *segment = &thread->segments.items[at];

		if (segment_end(thread, segment) <= from_ns)
			break;
		if (segment->state == THREAD_BLOCKED)
			return segment;
	}
	return NULL;
}

const struct call_name *timeline_wait_call(const struct timeline *timeline,
					   const struct timeline_thread *thread, const struct segment *wait)
{
	return timeline_call(timeline, activities_find(&thread->calls, wait->ts, segment_end(thread, wait)));
}

const struct stack *timeline_wait_stack(const struct timeline *timeline, const struct timeline_thread *thread,
					const struct segment *wait)
{
	return timeline_stack(timeline, activities_find(&thread->waits, wait->ts, segment_end(thread, wait)));
}

bool segment_is_final(const struct timeline_thread *thread, const struct segment *segment)
{
	if (segment->state != THREAD_BLOCKED || segment->unfinished)
		return segment->state == THREAD_BLOCKED;
	/* A thread that ends of its own accord makes one more call to do so. */
	const struct activity *call =
		thread->calls.count ? &thread->calls.items[thread->calls.count - 1] : NULL;

	return thread->exited && !segment->uninterruptible && call && call->end > thread->last_call_ns &&
	       call->ts <= segment->ts && call->end > segment->ts;
}

void thread_add_segment(struct timeline_thread *thread, struct segment segment, u64 end_ns)
{
	if (end_ns <= MAX((u64)segment.ts, thread->end_ns))
		return;
	if (thread->segments.count && segment.ts > thread->end_ns)
		array_push(&thread->segments, (struct segment){ .ts = thread->end_ns });
	segment.ts = MAX((u64)segment.ts, thread->end_ns);
	array_push(&thread->segments, segment);
	thread->end_ns = end_ns;
}

struct timeline_thread *timeline_thread(const struct timeline *timeline, s32 tid)
{
	return map_get(&timeline->by_tid, (u32)tid);
}
