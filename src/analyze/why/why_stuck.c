#include "analyze/why/why_stuck.h"

#include <stdlib.h>

#include "analyze/timeline/timeline_futex.h"

static bool find_last_wait(const struct timeline *timeline, const struct timeline_thread *thread,
			   struct last_wait *out)
{
	for (size_t at = thread->segments.count; at--;) {
		const struct segment *wait = &thread->segments.items[at];
		u64 end_ns = segment_end(thread, wait);

		if (segment_is_final(thread, wait)) {
			*out = (struct last_wait){
				.step = { .actor = thread_actor(thread),
					  .ns = end_ns - wait->ts,
					  .count = 1 },
				.killed = !wait->unfinished,
			};
			out->step.call = timeline_wait_call(timeline, thread, wait);
			out->step.stack = timeline_wait_stack(timeline, thread, wait);
			out->step.stack_weight = out->step.total_weight = out->step.ns;
			out->step.label = stack_kept(out->step.stack)->label;
			const struct timeline_thread *owner =
				out->step.call && out->step.call->futex
					? timeline_mutex_owner(timeline, thread->pid, out->step.call->futex)
					: NULL;

			out->owner = owner ? thread_actor(owner) : NULL;
			return true;
		}
		if (!thread->exited || wait->ts < thread->last_call_ns)
			break;
	}
	return false;
}

/* Each thread waits for one owner, so a search that comes to a thread of its own has found a cycle. */
static void find_deadlocks(struct why *self)
{
	const struct timeline *timeline = self->timeline;
	size_t *search_of = memory_new(timeline->threads.count + 1, sizeof(*search_of)), cycles = 0;
	struct last_wait wait;

	for (size_t search = 1; search <= timeline->threads.count; search++) {
		const struct timeline_thread *thread = timeline->threads.items[search - 1];

		while (thread && !search_of[thread->index]) {
			search_of[thread->index] = search;
			thread = find_last_wait(timeline, thread, &wait) && wait.owner ? wait.owner->thread
										       : NULL;
		}
		if (!thread || search_of[thread->index] != search)
			continue;
		cycles++;
		for (const struct timeline_thread *member = thread;
		     member && find_last_wait(timeline, member, &wait);) {
			wait.deadlock = cycles;
			array_push(&self->deadlocked, wait);
			member = wait.owner && wait.owner->thread != thread ? wait.owner->thread : NULL;
		}
	}
	free(search_of);
}

static void find_blocked(struct why *self)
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

/* A server that nobody asks anything is never woken either. */
static bool awaits_clients(const struct why *self)
{
	const struct explanation *explanation = &self->subjects.items->explanation;
	const struct cause *cause = explanation->causes.count ? explanation->causes.items : NULL;
	const struct call_name *call = cause && cause->kind == CAUSE_UNFINISHED ? cause->step.call : NULL;

	return call && (call->action == CALL_ACCEPT || call->action == CALL_POLL);
}

void why_find_stuck(struct why *self)
{
	find_deadlocks(self);
	if (!self->subjects.count || self->subjects.items->request)
		return;
	find_blocked(self);
	if (!self->deadlocked.count && awaits_clients(self) && !self->traffic.requests.count)
		array_push(&self->notes, "That thread waits for input, as an idle server does. The recording "
					 "has no request to it.");
}
