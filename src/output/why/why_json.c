#include <inttypes.h>

#include "output/json_writer.h"
#include "output/why/why_text.h"

static void add_id(struct buffer *out, const char *key, s32 id)
{
	if (id < 0)
		json_text(out, key, NULL);
	else
		json_unsigned(out, key, (u64)id);
}

static void add_actor(struct buffer *out, const struct actor *actor)
{
	add_id(out, "pid", actor->thread->pid);
	add_id(out, "tid", actor->thread->tid);
	json_text(out, "comm", actor->comm);
	json_text(out, "command", actor->command);
}

static void add_frames(struct buffer *out, const char *key, const struct stack *stack)
{
	json_open(out, key, '[');
	for (u32 i = 0; i < stack->depth; i++) {
		const struct frame *frame = stack->frames[i];

		json_open(out, NULL, '{');
		json_text(out, "function", frame->function);
		json_text(out, "file", frame->file);
		if (frame->runtime)
			json_text(out, "runtime", frame->runtime);
		if (frame->flags & FRAME_KERNEL)
			json_flag(out, "kernel", true);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
}

static void add_share(struct buffer *out, const char *key, u64 part, u64 whole)
{
	json_key(out, key);
	buffer_printf(out, "%.4f", (double)part / (double)whole);
}

static void add_stack(struct buffer *out, const struct chain_step *step)
{
	if (!step->stack) {
		json_text(out, "stack", NULL);
		return;
	}
	add_frames(out, "stack", step->stack);
	json_flag(out, "stack_cut", step->stack->cut);
	add_share(out, "stack_share", step->stack_weight, step->total_weight);
	if (step->common.depth) {
		add_frames(out, "common_callers", &step->common);
		add_share(out, "common_share", step->common_weight, step->total_weight);
	}
}

/* Leaves the object open. */
static void begin_step(struct buffer *out, const struct chain_step *step)
{
	json_open(out, NULL, '{');
	add_actor(out, step->actor);
	json_unsigned(out, "dur", step->ns);
	json_unsigned(out, "waits", step->count);
	json_text(out, "syscall", step->call ? step->call->name : NULL);
	json_text(out, "object", step->call && *step->call->object ? step->call->object : NULL);
	if (step->label)
		json_text(out, "label", stack_label_names[step->label]);
	add_stack(out, step);
}

static void add_cause(struct buffer *out, const struct subject *subject, const struct cause *cause)
{
	const struct link *links[CHAIN_MAX];
	size_t count = cause_chain(cause, links);

	json_open(out, NULL, '{');
	json_text(out, "kind", cause_kind_names[cause->kind]);
	json_unsigned(out, "dur", cause->ns);
	json_unsigned(out, "alike", cause->threads);
	json_unsigned(out, "objects", cause->objects);
	json_flag(out, "inferred", cause->inferred);
	if (cause->kind == CAUSE_BUSY)
		json_text(out, "doing", cause_kind_names[cause->doing]);
	if (cause->queue)
		json_text(out, "queue", request_queue_names[cause->queue]);
	if (subject->request && service_has_median(subject->service))
		json_unsigned(out, "median_dur", cause->median_ns);
	json_flag(out, "crosses_loss", cause->crosses_loss);
	json_open(out, "chain", '[');
	for (size_t i = 0; i < count; i++) {
		begin_step(out, &links[i]->step);
		json_unsigned(out, "blocked", links[i]->step.total_weight);
		if (links[i]->unborn)
			json_flag(out, "not_started", true);
		if (links[i]->inferred)
			json_flag(out, "inferred", true);
		if (links[i]->deeper)
			json_flag(out, "links_omitted", true);
		buffer_add_char(out, '}');
	}
	begin_step(out, &cause->step);
	if (cause->running_ns)
		json_unsigned(out, "running", cause->running_ns);
	if (cause->other) {
		json_open(out, cause->kind == CAUSE_CPU ? "behind" : "woken_by", '{');
		add_actor(out, cause->other);
		buffer_add_char(out, '}');
	}
	buffer_add_text(out, "}]}");
}

static void add_server(struct buffer *out, const struct connection *connection)
{
	const struct endpoint *server = connection_server(connection);

	json_text(out, "side", connection_side_names[connection->side]);
	json_text(out, "address", server->address);
	add_id(out, "port", server->port ? server->port : ID_UNKNOWN);
}

static void add_request(struct buffer *out, const struct request *request)
{
	struct buffer bytes = { 0 };

	request_add_first_bytes(&bytes, request);
	add_server(out, request->first->connection);
	json_text(out, "peer", request->first->connection->remote.address);
	json_text(out, "first_bytes", request->first->head ? buffer_text(&bytes) : NULL);
	if (!request_asks(request)) {
		json_unsigned(out, "accept_dur", request_accept_ns(request));
		json_unsigned(out, "unread_dur", request_unread_ns(request));
	}
	buffer_free(&bytes);
}

static void add_service(struct buffer *out, const struct service *service)
{
	static const struct {
		const char *key;
		unsigned percent;
	} percentiles[] = { { "p50", 50 }, { "p90", 90 }, { "p99", 99 }, { "max", 100 } };

	json_open(out, NULL, '{');
	add_server(out, service->connection);
	json_unsigned(out, "count", service->answered.count);
	json_unsigned(out, "unanswered", service->unanswered);
	json_unsigned(out, "pipelined", service->connections[ORDER_PIPELINED]);
	json_unsigned(out, "multiplexed", service->connections[ORDER_MULTIPLEXED]);
	for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
		if (service->answered.count)
			json_unsigned(out, percentiles[i].key,
				      service_percentile(service, percentiles[i].percent));
		else
			json_text(out, percentiles[i].key, NULL);
	}
	buffer_add_char(out, '}');
}

/* Leaves the object open. */
static void begin_last_wait(struct buffer *out, const struct last_wait *wait)
{
	begin_step(out, &wait->step);
	json_flag(out, "killed", wait->killed);
	if (wait->owner) {
		json_open(out, "held_by", '{');
		add_actor(out, wait->owner);
		buffer_add_char(out, '}');
	}
}

static void add_deadlocks(struct buffer *out, const struct why *why)
{
	json_open(out, "deadlocks", '[');
	for (size_t i = 0; i < why->deadlocked.count; i++) {
		const struct last_wait *wait = &why->deadlocked.items[i];

		if (!i || wait->deadlock != wait[-1].deadlock)
			json_open(out, NULL, '[');
		begin_last_wait(out, wait);
		json_key(out, "holds");
		buffer_printf(out, "\"0x%" PRIx64 "\"}", why_held_mutex(why, i));
		if (i + 1 == why->deadlocked.count || wait->deadlock != wait[1].deadlock)
			buffer_add_char(out, ']');
	}
	buffer_add_char(out, ']');
}

static void add_subject(struct buffer *out, const struct why *why, const struct subject *subject)
{
	static const char *const kinds[] = {
		[SUBJECT_COMMAND] = "command",
		[SUBJECT_THREAD] = "thread",
		[SUBJECT_SPAN] = "span",
		[SUBJECT_REQUEST] = "request",
	};
	const struct explanation *explanation = &subject->explanation;

	json_open(out, NULL, '{');
	json_text(out, "kind", kinds[subject->kind]);
	add_actor(out, thread_actor_at(subject->thread, subject->to_ns));
	json_unsigned(out, "ts", why->timeline->info.start_ns + subject->from_ns);
	json_unsigned(out, "dur", subject_length(subject));
	if (subject->kind == SUBJECT_SPAN) {
		json_text(out, "event", subject->event);
		json_text(out, "object", *subject->detail ? subject->detail : NULL);
	}
	if (subject->kind == SUBJECT_REQUEST)
		add_request(out, subject->request);
	if (subject->kind == SUBJECT_SPAN || subject->kind == SUBJECT_REQUEST) {
		json_flag(out, "unfinished", subject->unfinished);
		json_flag(out, "began_earlier", subject->began_earlier);
	}
	json_open(out, "totals", '{');
	for (size_t kind = 0; kind < CAUSE_KIND_COUNT; kind++)
		json_unsigned(out, cause_kind_names[kind], explanation->kind_ns[kind]);
	buffer_add_char(out, '}');
	json_open(out, "causes", '[');
	for (size_t i = 0; i < explanation->causes.count; i++)
		add_cause(out, subject, &explanation->causes.items[i]);
	buffer_add_text(out, "]}");
}

void why_json_add(struct buffer *out, const struct why *why)
{
	buffer_add_text(out, "{\"subjects\":[");
	for (size_t i = 0; i < why->subjects.count; i++)
		add_subject(out, why, &why->subjects.items[i]);
	buffer_add_text(out, "],\"stuck\":[");
	for (size_t i = 0; i < why->stuck.count; i++) {
		begin_last_wait(out, &why->stuck.items[i]);
		buffer_add_char(out, '}');
	}
	buffer_add_text(out, "],\"ports\":[");
	for (size_t i = 0; i < why->services.count; i++)
		add_service(out, why->services.items[i]);
	buffer_add_char(out, ']');
	add_deadlocks(out, why);
	json_flag(out, "cut", why->cut);
	json_text(out, "filter", *why->timeline->info.filter ? why->timeline->info.filter : NULL);
	json_open(out, "notes", '[');
	for (size_t i = 0; i < why->notes.count; i++)
		json_text(out, NULL, why->notes.items[i]);
	buffer_add_text(out, "]}\n");
}
