#include "ptrace/tracing.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/listing.h"
#include "ptrace/stacks.h"
#include "ptrace/tracer.h"
#include "sources/process/decoder.h"
#include "sources/sources.h"
#include "syscall/calls.h"
#include "syscall/choice.h"

#define ANSWER_PAUSE_US 200

struct tracing {
	struct source source;
	struct capture *capture;
	struct syscall_table *table;
	struct call_decoder *calls;
	struct process_decoder processes;
	struct tracer tracer; /* as the tracer process starts with it */
	pid_t tracer_pid;     /* 0 before the fork, and once it has been waited for */
	struct buffer received;
	struct feed *feed;
	struct arena stack_arena;
	const struct stack *stack; /* of the next call */
};

static int take_message(void *owner, const void *bytes, size_t size, struct error *err)
{
	struct tracing *self = owner;
	const struct message *message = bytes;
	const void *body = message + 1;
	struct event event;

	if (message->kind == MESSAGE_NOTE) {
		struct value text = value_bytes(body, message->size);

		event = note_event(message->time_ns, &text);
		return self->capture->sink->event(self->capture->sink, &event, err);
	}
	if (message->kind == MESSAGE_STACK) {
		arena_reset(&self->stack_arena);
		self->stack = stack_unpack(&self->stack_arena, body, message->size);
		return 0;
	}
	if (message->kind == MESSAGE_PROCESS)
		process_decode(&self->processes, body, message->size, &event);
	else if (!calls_take(self->calls, body, message->size, &event))
		return 0;
	event.cpu = ID_UNKNOWN;
	event.flags |= message->event_flags;
	event.stack = self->stack;
	self->stack = NULL;
	return capture_emit(self->capture, &event, err);
}

static bool tracer_is_gone(struct tracing *self)
{
	if (self->tracer_pid && waitpid(self->tracer_pid, NULL, WNOHANG))
		self->tracer_pid = 0;
	return !self->tracer_pid;
}

/* One turn of waiting for an answer, which may lie behind a full stream. False if none can come. */
static bool urge_tracer(struct tracing *self)
{
	if (self->tracer.link->state != TRACER_RUNNING || tracer_is_gone(self))
		return false;
	kill(self->tracer_pid, LINK_SIGNAL);
	usleep(ANSWER_PAUSE_US);
	link_receive(self->tracer.link, &self->received);
	return true;
}

static int tracing_start(struct source *source, struct error *err)
{
	struct tracing *self = (struct tracing *)source;
	struct link *link = self->tracer.link;

	(void)signal(SIGCHLD, SIG_DFL);
	pid_t pid = fork();

	if (pid < 0)
		return error_set(err, "cannot start the tracer: %s; check the limits of ulimit -a",
				 strerror(errno));
	if (!pid)
		tracer_run(&self->tracer);
	self->tracer_pid = pid;
	while (link->state == TRACER_STARTING && !tracer_is_gone(self))
		usleep(ANSWER_PAUSE_US);
	if (link->state == TRACER_STARTING)
		return error_set(
			err,
			"ktape's process ptrace-helper was killed as it began; a sandbox may forbid ptrace");
	if (link->state != TRACER_FAILED)
		return 0;
	*err = link->failure;
	return -1;
}

static int tracing_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct tracing *self = (struct tracing *)source;
	struct buffer *received = &self->received;
	size_t at = 0;

	if (tracer_is_gone(self) && self->tracer.link->state != TRACER_DONE)
		return error_set(err, "ktape's process ptrace-helper was killed%s",
				 self->tracer.shared->filter.is_installed
					 ? ", so the calls that were chosen now fail in the command"
					 : "");
	link_receive(self->tracer.link, received);
	while (received->size - at >= sizeof(struct message)) {
		const struct message *message = (const struct message *)(received->data + at);

		if (received->size - at < message_sz(message))
			break;
		feed_push(self->feed, message->time_ns, message, message_sz(message));
		at += message_sz(message);
	}
	if (at)
		memmove(received->data, received->data + at, received->size -= at);
	return 0;
}

static int tracing_dump(struct source *source, struct error *err)
{
	struct tracing *self = (struct tracing *)source;
	struct link *link = self->tracer.link;

	link->dumps_asked++;
	while (link->dumps_done != link->dumps_asked && urge_tracer(self))
		continue;
	return 0;
}

static void tracing_stop(struct source *source)
{
	struct tracing *self = (struct tracing *)source;

	self->tracer.link->asked_to_stop = true;
	while (urge_tracer(self))
		continue;
	if (self->tracer_pid && !self->tracer.link->stays) {
		waitpid(self->tracer_pid, NULL, 0);
		self->tracer_pid = 0;
	}
}

static void tracing_free(struct source *source)
{
	struct tracing *self = (struct tracing *)source;

	link_free(self->tracer.link);
	map_free(&self->tracer.plans.variants, NULL);
	process_decoder_free(&self->processes);
	calls_free(self->calls);
	table_free(self->table);
	buffer_free(&self->received);
	arena_free(&self->stack_arena);
	free(self);
}

static bool injects_signals(const struct injections *injections)
{
	for (size_t i = 0; injections && i < injections->rules.count; i++)
		if (injections->rules.items[i].signal)
			return true;
	return false;
}

/*
 * Children inherit a filter, so all must be followed, and to their end. A filter that ktape itself runs
 * under, as in a container, would hide the calls that it refuses. A seccomp stop cannot pass on a signal.
 */
static bool may_filter(const struct tracer *tracer)
{
	const struct capture_config *config = tracer->config;

	return tracer->wants_calls && tracer->command_pid && !config->target->alone &&
	       !config->target->ids.count && !config->limit_ns &&
	       !injects_signals(config->target->ptrace->injections) &&
	       (config->target->ptrace->insists_on_filter || !prctl(PR_GET_SECCOMP));
}

/* Returns whether any event is wanted. */
static bool choose_events(struct tracing *self)
{
	static const enum process_kind offered[] = { PROCESS_FORK, PROCESS_EXEC, PROCESS_EXIT,
						     SIGNAL_DELIVER };
	struct selection *selection = self->capture->config->selection;
	bool any = self->tracer.wants_calls = table_choose(self->table, selection);

	for (size_t i = 1; i < self->table->forms.count; i++)
		if (self->table->forms.items[i]->plan.flags & PLAN_WANTED)
			queries_add_type(self->capture->queries, &self->table->forms.items[i]->type);
	for (size_t i = 0; i < COUNT_OF(offered); i++) {
		const struct event_type *type = &self->processes.types[offered[i]];

		if (selection_wants(selection, type->name)) {
			queries_add_type(self->capture->queries, type);
			any = self->tracer.wants[offered[i]] = true;
		}
	}
	return any;
}

/* Whoever has asked for this back end is not told. */
static void note_cost(const struct tracing *self)
{
	const struct tracer *tracer = &self->tracer;
	const char *reason = tracer->config->target->ptrace->reason;

	if (!reason)
		return;
	note_add(self->capture->notes,
		 "tracing by ptrace, which stops the target for some microseconds at each %s, and lacks "
		 "probes, kernel events, wakers and interpreters' frames; %s",
		 !tracer->wants_calls		 ? "signal, fork and exec"
		 : tracer->shared->filter.length ? "chosen call"
						 : "call",
		 reason);
}

static int tracing_open(struct capture *capture, struct source **source, struct error *err)
{
	const struct capture_config *config = capture->config;
	struct tracing *self = NEW(struct tracing);
	struct tracer *tracer = &self->tracer;

	self->source = (struct source){
		.start = tracing_start,
		.poll = tracing_poll,
		.stop = tracing_stop,
		.free = tracing_free,
		.dump = tracing_dump,
	};
	self->capture = capture;
	self->table = table_new(&(struct table_options){ .string_sz = config->data_sz,
							 .environment = config->environment,
							 .depths = config->call_depths });
	process_decoder_init(&self->processes);
	if (!choose_events(self)) {
		tracing_free(&self->source);
		return 0;
	}
	*source = &self->source;
	self->calls = calls_new(self->table, NULL);
	self->feed = merge_add_feed(capture->merge, take_message, self);
	tracer->config = config;
	tracer->judge = self->calls;
	tracer->shared = target_unprivileged(capture->target);
	tracer->shared->has_tracer = true;
	tracer->command_pid = target_command_pid(capture->target);
	call_plans_init(&tracer->plans, self->table, !config->target->ptrace->skips_descriptors);
	call_effects_init(&tracer->effects, config->event_stacks);
	if (may_filter(tracer))
		filter_build(&tracer->shared->filter, self->table, &tracer->effects);
	note_cost(self);
	tracer->link = link_new(err);
	return tracer->link ? 0 : -1;
}

/* So that a mistyped call is answered as on the other back end. */
static int tracing_list(const struct target_request *target, const char *selector, type_fn *found,
			void *context, struct error *err)
{
	return sources_list(source_types, target, selector, found, context, err);
}

const struct source_type ptrace_source = {
	.list = tracing_list,
	.stage = STAGE_EVENTS,
	.open = tracing_open,
	.trials = "syscall process signal",
};
