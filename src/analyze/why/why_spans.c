#include "analyze/why/why_spans.h"

#include <stdlib.h>

#include "analyze/filter.h"
#include "model/json.h"

static bool wants_span(struct why *self, const struct event *event)
{
	const struct why_request *request = &self->request;

	return filter_selects(request->spans, &self->wanted_types, event->type) &&
	       event->type->shape == SHAPE_SPAN && (!request->tid || event->tid == request->tid) &&
	       timeline_time(self->timeline, event_end(event)) > request->from_ns &&
	       timeline_time(self->timeline, event->ts) < request->to_ns;
}

static char *describe_span(const struct event *event)
{
	const struct value *function = event->type->kind == KIND_PROBE ? tag_text(event, TAG_NAME) : NULL;
	struct json_marks marks = { 0 };
	struct buffer text = { 0 };

	if (event->type->kind == KIND_SYSCALL)
		call_object_name(&text, event);
	else if (function)
		buffer_add(&text, function->bytes, function->size);
	else if (event->type->field_count)
		json_add_args(&text, event, &marks);
	json_marks_free(&marks);
	buffer_text(&text);
	return text.data;
}

void why_drop_subject(struct why *self, size_t at)
{
	struct subject *subject = &self->subjects.items[at];

	free(subject->event);
	free(subject->detail);
	explanation_free(&subject->explanation);
	memmove(subject, subject + 1, (--self->subjects.count - at) * sizeof(*subject));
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
	size_t at = self->subjects.count;

	if (!span.thread || span.to_ns <= span.from_ns ||
	    (at == self->request.span_count &&
	     subject_length(&span) <= subject_length(&self->subjects.items[at - 1])))
		return;
	while (at--) {
		const struct subject *old = &self->subjects.items[at];

		if (old->unfinished && old->thread == span.thread && old->to_ns > span.from_ns &&
		    !strcmp(old->event, event->type->name))
			why_drop_subject(self, at);
	}
	if (self->subjects.count == self->request.span_count)
		why_drop_subject(self, self->subjects.count - 1);
	span.event = memory_format("%s", event->type->name);
	span.detail = describe_span(event);
	array_push(&self->subjects, span);
	for (at = self->subjects.count - 1;
	     at && subject_length(&self->subjects.items[at - 1]) < subject_length(&span); at--)
		self->subjects.items[at] = self->subjects.items[at - 1];
	self->subjects.items[at] = span;
}
