#include "analyze/why/why_spans.h"

#include "model/json.h"

static bool wants_span(struct why *self, const struct event *event)
{
	const struct why_request *request = &self->request;

	return filter_selects(request->spans, &self->wanted_types, event->type) &&
	       event->type->shape == SHAPE_SPAN && why_wants_thread(request, event->pid, event->tid) &&
	       why_wants_time(request, timeline_time(self->timeline, event->ts),
			      timeline_time(self->timeline, event_end(event)));
}

/* "id: 7, name: alice". A field that is a structure or an array is left out. */
static void add_fields(struct buffer *out, const struct event *event)
{
	for (u32 i = 0; i < event->type->field_count; i++) {
		const struct field *field = &event->type->fields[i];
		const struct value *value = &event->args[i];

		if (value->state != VALUE_SET || (field_has_items(field) && field->type != FIELD_FD))
			continue;
		buffer_printf(out, "%s%s: ", out->size ? ", " : "", field->name);
		if (field->type == FIELD_FD)
			descriptor_name(out, value);
		else if (field_is_text(field))
			buffer_add(out, value->bytes, value->size);
		else if (field->type == FIELD_NAMES)
			names_format(out, field->names, value->u, false);
		else if (field->type == FIELD_FLOAT)
			buffer_printf(out, "%g", value->f);
		else if (field->type == FIELD_INT)
			buffer_add_signed(out, value->i);
		else if (field->type == FIELD_HEX || field->type == FIELD_POINTER)
			buffer_add_hex(out, value->u);
		else
			buffer_add_unsigned(out, value->u);
		buffer_add_text(out, value->cut ? "..." : "");
	}
}

static void describe_span(struct subject *span, const struct event *event)
{
	const struct value *function = event->type->kind == KIND_PROBE ? tag_text(event, TAG_NAME) : NULL;
	struct json_marks marks = { 0 };
	struct buffer detail = { 0 }, fields = { 0 };

	if (event->type->kind == KIND_SYSCALL) {
		call_object_name(&detail, event);
	} else if (function) {
		buffer_add(&detail, function->bytes, function->size);
	} else if (event->type->field_count) {
		json_add_args(&detail, event, &marks);
		add_fields(&fields, event);
		buffer_text(&fields);
	}
	json_marks_free(&marks);
	buffer_text(&detail);
	span->event = memory_format("%s", event->type->name);
	span->detail = detail.data;
	span->fields = fields.data;
}

/* A call that blocked, where a server's thread would while it has no work. */
static bool may_be_idle(const struct why *self, const struct subject *span, const struct event *event)
{
	enum call_action action = event->type->action;
	bool waits = action == CALL_READ || action == CALL_POLL || action == CALL_ACCEPT ||
		     action == CALL_FUTEX || action == CALL_SLEEP || action == CALL_REAP;

	return waits && !self->request.tids && event->type->kind == KIND_SYSCALL &&
	       (span->unfinished || span->thread->blocked_ns > span->from_ns || span->began_earlier);
}

/* A span that was seen unfinished gives way to its whole. */
static void add_span(struct why *self, struct subject span)
{
	for (size_t at = self->subjects.count; at--;) {
		const struct subject *old = &self->subjects.items[at];

		if (old->unfinished && old->thread == span.thread && old->to_ns > span.from_ns &&
		    old->from_ns < span.to_ns && !strcmp(old->event, span.event))
			why_drop_subject(self, at);
	}
	why_insert_subject(self, span);
}

void why_offer_span(struct why *self, const struct event *event)
{
	if (!wants_span(self, event))
		return;
	struct subject span = {
		.kind = SUBJECT_SPAN,
		.thread = timeline_thread(self->timeline, event->tid),
		.from_ns = timeline_time(self->timeline, event->ts),
		.to_ns = timeline_time(self->timeline, event_end(event)),
		.unfinished = event->flags & EVENT_UNFINISHED,
		.began_earlier = event->flags & EVENT_BEGAN_EARLIER,
	};

	if (!span.thread || span.to_ns <= span.from_ns)
		return;
	if (may_be_idle(self, &span, event)) {
		array_push(&self->waiting_calls,
			   (struct waiting_call){ .thread = span.thread,
						  .from_ns = span.from_ns,
						  .to_ns = span.to_ns,
						  .event = intern_text(&self->texts, event->type->name),
						  .unfinished = span.unfinished,
						  .began_earlier = span.began_earlier });
	} else if (why_has_room(self, subject_length(&span))) {
		describe_span(&span, event);
		add_span(self, span);
	}
}

static bool reads_stream(const struct call_name *call)
{
	static const char *const starts[] = { "TCP", "UNIX", "UDP", "pipe:", "anon_inode:" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (!strncmp(call->object, starts[i], strlen(starts[i])))
			return true;
	return false;
}

/* A server's wait is idle unless its thread's next transfer is for a request that was already open. */
static bool is_idle(const struct why *self, const struct waiting_call *wait, const struct call_name *call)
{
	const struct traffic_thread *thread = traffic_thread(&self->traffic, wait->thread);
	const struct traffic_thread *leader = traffic_thread(&self->traffic, wait->thread->leader);
	const struct traffic_process *process = thread->process ? thread->process : leader->process;
	size_t at = transfers_before(&thread->transfers, wait->to_ns);

	/* The command's own waits are its time. Only a server that it started has idle ones. */
	if (self->timeline->info.command_pid && !(process && process->answers))
		return false;
	if (!call || (call->action == CALL_READ && !reads_stream(call)))
		return false;
	while (at < thread->transfers.count && thread->transfers.items[at]->kind == TRANSFER_GOROUTINE)
		at++;
	const struct transfer *next = at < thread->transfers.count ? thread->transfers.items[at] : NULL;
	const struct transfer *last =
		thread->transfers.count ? thread->transfers.items[thread->transfers.count - 1] : NULL;
	const struct request *owner = next ? transfer_owner(next) : last ? transfer_owner(last) : NULL;

	if (next && next->kind == TRANSFER_DOORBELL)
		return call->action == CALL_FUTEX;
	return !owner || owner->ts > wait->from_ns || (!next && owner->answered);
}

static void add_waiting_call(struct why *self, const struct waiting_call *wait, const struct call_name *call)
{
	if (why_has_room(self, wait->to_ns - wait->from_ns))
		add_span(self, (struct subject){ .kind = SUBJECT_SPAN,
						 .thread = wait->thread,
						 .from_ns = wait->from_ns,
						 .to_ns = wait->to_ns,
						 .event = memory_format("%s", wait->event),
						 .detail = memory_format("%s", call ? call->object : ""),
						 .unfinished = wait->unfinished,
						 .began_earlier = wait->began_earlier });
}

/* Adds those that are idle, or else those that are not. Returns how many it passed over. */
static size_t add_waiting_calls(struct why *self, bool idle)
{
	bool has_server = false;
	size_t passed = 0;

	for (size_t i = 0; i < self->traffic.threads.count; i++)
		has_server |= self->traffic.threads.items[i].process &&
			      self->traffic.threads.items[i].process->answers;
	for (size_t i = 0; i < self->waiting_calls.count; i++) {
		const struct waiting_call *wait = &self->waiting_calls.items[i];
		const struct call_name *call = timeline_call(
			self->timeline, activities_find(&wait->thread->calls, wait->from_ns, wait->to_ns));

		if (idle == (has_server && is_idle(self, wait, call)))
			add_waiting_call(self, wait, call);
		else
			passed++;
	}
	return passed;
}

int why_choose_spans(struct why *self, struct error *err)
{
	const struct selector *unmatched = selection_unmatched(self->request.spans);
	size_t idle_count = add_waiting_calls(self, false);

	if (idle_count && self->subjects.count) {
		array_push(&self->notes,
			   "Calls in which a server waited for work are left out. With --tid they are not.");
	} else if (idle_count) {
		add_waiting_calls(self, true);
		array_push(&self->notes, "In all of these calls a server only waited for work.");
	}
	if (unmatched && self->subjects.count)
		array_push(&self->notes, "Some of the selectors of --span match no event in the recording.");
	else if (unmatched)
		return error_set(
			err, "no event in the recording matches '%s'; ktape report shows its calls and spans",
			unmatched->text);
	if (!self->subjects.count)
		return error_set(err, "no event that --span chose has a length, in that thread and time; "
				      "choose syscalls or probe spans");
	return 0;
}
