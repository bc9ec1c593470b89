#include "analyze/why/why.h"

#include <stdlib.h>

#include "analyze/timeline/timeline_build.h"
#include "analyze/why/why_spans.h"
#include "analyze/why/why_stuck.h"
#include "base/clock.h"

/* A main thread that ends this near its process's last thread still speaks for the process. */
#define EXIT_SPREAD_NS (10 * NS_PER_MS)
/* A cause this long would have had a stack, had stacks been recorded. */
#define STACK_DUE_NS (50 * NS_PER_MS)

static int why_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct why *self = (struct why *)sink;

	if (self->timeline->sink.event(&self->timeline->sink, event, err))
		return -1;
	if (self->request.spans)
		why_offer_span(self, event);
	return 0;
}

static u64 time_awake(const struct timeline_thread *thread, u64 from_ns, u64 to_ns)
{
	u64 total_ns = 0;

	for (size_t i = 0; i < thread->segments.count; i++) {
		const struct segment *segment = &thread->segments.items[i];
		u64 start_ns = MAX((u64)segment->ts, from_ns),
		    end_ns = MIN(segment_end(thread, segment), to_ns);

		if ((segment->state == THREAD_RUNNING || segment->state == THREAD_RUNNABLE) &&
		    start_ns < end_ns)
			total_ns += end_ns - start_ns;
	}
	return total_ns;
}

/* The first thread to have had that id. */
static const struct timeline_thread *main_thread(const struct timeline *timeline, s32 pid)
{
	for (size_t i = 0; pid > 0 && i < timeline->threads.count; i++)
		if (timeline->threads.items[i]->traced && timeline->threads.items[i]->tid == pid)
			return timeline->threads.items[i];
	return NULL;
}

static struct subject command_subject(const struct timeline *timeline, const struct timeline_thread *leader)
{
	const struct timeline_thread *last = leader;
	u64 from_ns = leader->first_ns;

	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];

		if (thread->traced && thread->pid == leader->pid && thread_end(thread) > thread_end(last))
			last = thread;
	}
	if (thread_end(last) - thread_end(leader) < EXIT_SPREAD_NS)
		last = leader;
	/* Its states are known from the end of its execve, and what came before is ktape's doing. */
	if (leader->segments.count)
		from_ns = MAX(from_ns, (u64)leader->segments.items[0].ts);
	return (struct subject){
		.kind = SUBJECT_COMMAND,
		.thread = last,
		.from_ns = from_ns,
		.to_ns = thread_end(last),
	};
}

/* With no command: the thread that -p or -t named, unless it slept while others worked. */
static const struct timeline_thread *likeliest_thread(struct why *self)
{
	const struct timeline *timeline = self->timeline;
	const char *target = timeline->info.target;
	bool by_id = !strncmp(target, "-p ", 3) || !strncmp(target, "-t ", 3);
	const struct timeline_thread *named =
		by_id ? main_thread(timeline, (s32)strtol(target + 3, NULL, 10)) : NULL;
	const struct timeline_thread *busiest = named;
	u64 most_ns = 0;

	if (named && time_awake(named, self->request.from_ns, self->request.to_ns))
		return named;
	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];
		u64 ns = timeline->seen[KIND_SWITCH]
				 ? time_awake(thread, self->request.from_ns, self->request.to_ns)
				 : thread->samples.count + thread->calls.count;

		if (thread->traced && (ns > most_ns || !busiest)) {
			busiest = thread;
			most_ns = ns;
		}
	}
	if (busiest != named)
		array_push(&self->notes,
			   "This is the busiest thread. Choose another with --tid, or calls with --span.");
	return busiest;
}

static int choose_subject(struct why *self, struct error *err)
{
	const struct why_request *request = &self->request;
	const struct timeline *timeline = self->timeline;
	/* Samples alone do not show what the command waited for. */
	bool has_path =
		timeline_has_sched(timeline) || timeline->seen[KIND_WAIT] || timeline->seen[KIND_SYSCALL];
	const struct timeline_thread *leader =
		request->tid || !has_path ? NULL : main_thread(timeline, timeline->info.command_pid);
	const struct timeline_thread *thread = leader	      ? leader
					       : request->tid ? timeline_thread(timeline, request->tid)
							      : likeliest_thread(self);

	if (!thread && request->tid)
		return error_set(err, "the recording has no traced thread %d; ktape report lists its threads",
				 request->tid);
	if (!thread)
		return error_set(
			err, "the recording shows no thread at work; record without -e, or with -e sched");
	struct subject subject = {
		.kind = SUBJECT_THREAD,
		.thread = thread,
		.from_ns = thread->first_ns,
		.to_ns = thread_end(thread),
	};

	if (leader)
		subject = command_subject(timeline, leader);
	else if (thread->segments.count)
		subject.from_ns = thread->segments.items[0].ts;
	if (subject.to_ns <= request->from_ns || subject.from_ns >= request->to_ns ||
	    subject.to_ns <= subject.from_ns)
		return error_set(err,
				 "thread %d is in the recording only from %.3f ms to %.3f ms; choose another "
				 "thread or time",
				 thread->tid, (double)subject.from_ns / 1e6, (double)subject.to_ns / 1e6);
	if (request->from_ns > subject.from_ns || request->to_ns < subject.to_ns)
		subject.kind = SUBJECT_THREAD;
	subject.from_ns = MAX(subject.from_ns, request->from_ns);
	subject.to_ns = MIN(subject.to_ns, request->to_ns);
	array_push(&self->subjects, subject);
	return 0;
}

static void note_gaps(struct why *self)
{
	const struct explanation *explanation = &self->subjects.items->explanation;
	const bool *seen = self->timeline->seen;
	u64 running_ns = explanation->kind_ns[CAUSE_RUNNING];
	u64 blocked_ns =
		explanation->to_ns - explanation->from_ns - running_ns - explanation->kind_ns[CAUSE_CPU];

	if (!timeline_has_sched(self->timeline))
		array_push(&self->notes, "The recording has no sched events, which tell running from waiting "
					 "and who woke whom. Record without -e to get them.");
	if (!seen[KIND_SYSCALL])
		array_push(&self->notes,
			   "The recording has no syscall events, which name what a thread waits on.");
	if (!seen[KIND_WAIT] && blocked_ns >= STACK_DUE_NS)
		array_push(&self->notes,
			   "The recording has no wait events, which give the function that waits.");
	if (!seen[KIND_SAMPLE] && running_ns >= STACK_DUE_NS)
		array_push(&self->notes,
			   "The recording has no cpu samples, which give the function that runs.");
}

int why_answer(struct why *self, struct error *err)
{
	const struct selector *unmatched =
		self->request.spans ? selection_unmatched(self->request.spans) : NULL;

	if (unmatched && self->subjects.count)
		array_push(&self->notes, "Some of the selectors of --span match no event in the recording.");
	else if (unmatched)
		return error_set(
			err, "no event in the recording matches '%s'; ktape report shows its calls and spans",
			unmatched->text);
	if (self->request.spans && !self->subjects.count)
		return error_set(err, "no event that --span chose has a length, in that thread and time; "
				      "choose syscalls or probe spans");
	if (!self->request.spans && choose_subject(self, err))
		return -1;
	for (size_t i = 0; i < self->subjects.count; i++) {
		struct subject *subject = &self->subjects.items[i];

		critical_path_explain(&subject->explanation, self->timeline, subject->thread,
				      subject->kind == SUBJECT_COMMAND, subject->from_ns, subject->to_ns);
	}
	if (!self->request.spans)
		why_find_stuck(self);
	note_gaps(self);
	return 0;
}

static int why_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink_start(&((struct why *)sink)->timeline->sink, info, err);
}

static int why_finish(struct sink *sink, struct error *err)
{
	return sink_finish(&((struct why *)sink)->timeline->sink, err);
}

static void why_free(struct sink *sink)
{
	struct why *self = (struct why *)sink;

	while (self->subjects.count)
		why_drop_subject(self, self->subjects.count - 1);
	free(self->subjects.items);
	free(self->stuck.items);
	free(self->notes.items);
	map_free(&self->wanted_types, NULL);
	sink_free(&self->timeline->sink);
	free(self);
}

struct why *why_new(const struct why_request *request)
{
	struct why *self = NEW(struct why);

	*self = (struct why){ .sink = { .start = why_start,
					.event = why_event,
					.tick = NULL,
					.finish = why_finish,
					.free = why_free, },
			      .request = *request,
			      .timeline = timeline_new(), };
	if (!request->to_ns)
		self->request.to_ns = UINT64_MAX;
	return self;
}
