#include "analyze/count/runqueue_waits.h"

#include "analyze/thread_states.h"

struct runqueue_waits {
	struct stage stage;
	struct thread_states *states;
	/* The group's own event comes before the switch that ends its wait, so none is made twice. */
	bool has_own;
};

static int take_interval(void *context, const struct thread_interval *interval, struct error *err)
{
	struct runqueue_waits *self = context;
	struct value preempted = value_uint(interval->preempted);
	struct event event = {
		.type = &runqueue_wait_type,
		.ts = interval->ts,
		.dur = interval->dur,
		.cpu = interval->cpu,
		.pid = interval->thread.pid,
		.tid = interval->thread.tid,
		.args = &preempted,
	};

	/* Both its start and its end must have been seen. */
	if (interval->state != THREAD_RUNNABLE || !(interval->preempted || interval->cause) ||
	    interval->cpu == ID_UNKNOWN)
		return 0;
	memcpy(event.comm, interval->thread.comm, COMM_SZ);
	return self->stage.next->event(self->stage.next, &event, err);
}

static int waits_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct runqueue_waits *self = (struct runqueue_waits *)sink;

	self->states = thread_states_new(info, take_interval, self);
	return sink_start(self->stage.next, info, err);
}

static int waits_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct runqueue_waits *self = (struct runqueue_waits *)sink;

	self->has_own = self->has_own || event_type_is(event->type, &runqueue_wait_type);
	if (!self->has_own && thread_states_add(self->states, event, err))
		return -1;
	return self->stage.next->event(self->stage.next, event, err);
}

static void waits_free(struct sink *sink)
{
	thread_states_free(((struct runqueue_waits *)sink)->states);
	stage_free(sink);
}

struct sink *runqueue_waits_new(struct sink *next)
{
	struct runqueue_waits *self = NEW(struct runqueue_waits);

	stage_init(&self->stage, next, waits_event);
	self->stage.sink.start = waits_start;
	self->stage.sink.free = waits_free;
	return &self->stage.sink;
}
