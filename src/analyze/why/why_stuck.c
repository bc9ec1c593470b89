#include "analyze/why/why_stuck.h"

static bool find_last_wait(const struct timeline *timeline, const struct timeline_thread *thread,
			   struct last_wait *out)
{
	for (size_t at = thread->segments.count; at--;) {
		const struct segment *wait = &thread->segments.items[at];
		u64 end_ns = segment_end(thread, wait);

		if (segment_is_final(thread, wait)) {
			const struct activity *call = activities_find(&thread->calls, wait->ts, end_ns);
			const struct activity *stack = activities_find(&thread->waits, wait->ts, end_ns);

			*out = (struct last_wait){
				.step = { .actor = thread_actor(thread),
					  .ns = end_ns - wait->ts,
					  .count = 1 },
				.killed = !wait->unfinished,
			};
			out->step.call = timeline_call(timeline, call);
			out->step.stack = timeline_stack(timeline, stack);
			out->step.stack_weight = out->step.total_weight = out->step.ns;
			return true;
		}
		if (!thread->exited || wait->ts < thread->last_call_ns)
			break;
	}
	return false;
}

void why_find_stuck(struct why *self)
{
	const struct timeline *timeline = self->timeline;
	const struct subject *subject = self->subjects.items;
	const struct explanation *explanation = &subject->explanation;
	bool hung = explanation->causes.count && explanation->causes.items->kind == CAUSE_UNFINISHED;
	s32 pid = hung ? explanation->causes.items->step.actor->thread->pid : subject->thread->pid;
	struct last_wait wait;

	/* The threads of its own process come first. */
	for (int own = 1; own >= 0; own--) {
		for (size_t i = 0; i < timeline->threads.count; i++) {
			const struct timeline_thread *thread = timeline->threads.items[i];

			if ((thread->pid == pid) != own || !find_last_wait(timeline, thread, &wait) ||
			    (wait.killed && !thread->exit_signal))
				continue;
			array_push(&self->stuck, wait);
			hung |= wait.killed && subject->kind == SUBJECT_COMMAND &&
				wait.step.ns > subject_length(subject) / 2;
		}
	}
	if (!hung)
		self->stuck.count = 0;
}
