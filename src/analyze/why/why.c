#include "analyze/why/why.h"

#include <stdlib.h>

#include "analyze/timeline/timeline_build.h"
#include "analyze/traffic/traffic_build.h"
#include "analyze/why/critical_path.h"
#include "analyze/why/why_requests.h"
#include "analyze/why/why_spans.h"
#include "analyze/why/why_stuck.h"
#include "analyze/why/why_threads.h"
#include "base/clock.h"

/* A cause this long would have had a stack, had stacks been recorded. */
#define STACK_DUE_NS (50 * NS_PER_MS)

static int why_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct why *self = (struct why *)sink;

	if (self->timeline->sink.event(&self->timeline->sink, event, err))
		return -1;
	traffic_add(&self->traffic, event);
	if (self->request.spans)
		why_offer_span(self, event);
	return 0;
}

static void note_gaps(struct why *self)
{
	if (self->cut)
		array_push(&self->notes,
			   "This recording is cut: what was under way at its end may have gone on.");
	if (*self->timeline->info.filter)
		array_push(
			&self->notes,
			"The recording was made with --where, so calls, waits and requests may be missing.");
	if (!self->subjects.count)
		return;
	const struct explanation *explanation = &self->subjects.items->explanation;
	const bool *seen = self->timeline->seen;
	u64 running_ns = explanation->kind_ns[CAUSE_RUNNING];
	u64 blocked_ns =
		explanation->to_ns - explanation->from_ns - running_ns - explanation->kind_ns[CAUSE_CPU];

	if (!timeline_has_sched(self->timeline))
		array_push(&self->notes, "The recording has no sched events, which tell running from waiting "
					 "and who woke whom. Record without -e to get them.");
	if (seen[KIND_SWITCH] && !seen[KIND_WAKING] && blocked_ns >= STACK_DUE_NS)
		array_push(&self->notes,
			   "The recording has no wake-ups, which tell who ended a wait and how long the "
			   "thread then queued for a CPU; chains follow only reaped children. Record as "
			   "root, without -e, to get them.");
	if (!seen[KIND_SYSCALL])
		array_push(&self->notes,
			   "The recording has no syscall events, which name what a thread waits on.");
	if (!seen[KIND_WAIT] && blocked_ns >= STACK_DUE_NS)
		array_push(&self->notes,
			   "The recording has no wait events, which give the function that waits.");
	if (!seen[KIND_SAMPLE] && running_ns >= STACK_DUE_NS)
		array_push(&self->notes,
			   "The recording has no cpu samples, which give the function that runs.");
	if (self->traffic.uses_uring && !seen[KIND_URING])
		array_push(&self->notes,
			   "The recording has no io_uring events, which show the requests that go through "
			   "it. Record with -e 'syscall,process,signal,sched,wait,cpu,request,io_uring'.");
}

/* A server that was attached to, or that was asked about, has no one thread that speaks for it. */
static bool looks_like_server(const struct why *self)
{
	return (!self->timeline->info.command_pid || self->request.pids) && !self->request.tids &&
	       why_has_requests(self);
}

static int choose_subjects(struct why *self, struct error *err)
{
	if (self->request.spans)
		return why_choose_spans(self, err);
	if (self->request.requests || self->request.port || looks_like_server(self))
		return why_choose_requests(self, err);
	if (self->request.slowest && !self->request.with_requests)
		return error_usage(
			err, "--slowest counts spans or requests; choose them with --span or --requests");
	if (why_has_requests(self) && !self->request.tids) {
		if (!self->request.with_requests)
			array_push(&self->notes, "Some of its processes answered requests, which ktape why "
						 "--requests explains.");
		else if (why_choose_requests(self, err))
			return -1;
	}
	return why_choose_threads(self, err);
}

int why_answer(struct why *self, struct error *err)
{
	if (choose_subjects(self, err))
		return -1;
	for (size_t i = 0; i < self->subjects.count; i++) {
		struct subject *subject = &self->subjects.items[i];
		struct path_question question = {
			.thread = subject->thread,
			.request = subject->request,
			.of_process = subject->kind == SUBJECT_COMMAND,
			.cut = self->cut,
			.keeps_path = self->request.keeps_paths,
			.from_ns = subject->from_ns,
			.to_ns = subject->to_ns,
		};

		critical_path_explain(&subject->explanation, &self->traffic, &question);
		if (subject->request)
			why_compare_request(self, subject);
	}
	if (!self->request.spans && !self->cut)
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
	struct why *self = (struct why *)sink;

	if (sink_finish(&self->timeline->sink, err))
		return -1;
	traffic_finish(&self->traffic);
	return 0;
}

static void why_free(struct sink *sink)
{
	struct why *self = (struct why *)sink;

	while (self->subjects.count)
		why_drop_subject(self, self->subjects.count - 1);
	free(self->subjects.items);
	why_free_services(self);
	free(self->stuck.items);
	free(self->deadlocked.items);
	free(self->waiting_calls.items);
	intern_free(&self->texts);
	traffic_free(&self->traffic);
	free(self->notes.items);
	map_free(&self->wanted_types, NULL);
	sink_free(&self->timeline->sink);
	free(self);
}

struct why *why_new(const struct why_request *request)
{
	struct why *self = NEW(struct why);

	*self = (struct why){
		.sink = { .start = why_start, .event = why_event, .finish = why_finish, .free = why_free },
		.request = *request,
		.timeline = timeline_new(),
	};
	self->traffic.timeline = self->timeline;
	if (!request->to_ns)
		self->request.to_ns = UINT64_MAX;
	return self;
}
