#include "output/report/page_events.h"

#include <stdlib.h>

#include "output/phrases.h"
#include "output/report/report_tables.h"
#include "output/stack_phrases.h"
#include "output/text/text.h"
#include "output/why/why_phrases.h"

#define EXTRA_ROW 0x80000000U /* marks a thread's number until the timeline's count is known */
#define ARGUMENTS_SZ_MAX 16384
#define REQUESTS_EXPLAINED 20
#define LOSSES_MAX 10000

static const struct timeline *timeline_of(const struct page_events *self)
{
	return self->report->why->timeline;
}

static u32 row_of(struct page_events *self, const struct event *event)
{
	bool of_cpu = event->type->kind == KIND_IRQ || event->tid == 0 || (event->flags & EVENT_NO_TASK);
	const struct timeline_thread *thread = of_cpu ? NULL : timeline_thread(timeline_of(self), event->tid);

	if (thread)
		return thread->index;
	u64 key = of_cpu ? (u32)event->cpu : hash_mix(hash_mix(0, (u32)event->pid), (u32)event->tid);

	if (!map_get_number(&self->extra_row_by_key, key)) {
		struct extra_row of_task = { .task = event_task(event), .cpu = ID_UNKNOWN };
		struct extra_row of_interrupts = { .cpu = event->cpu };

		array_push(&self->extra_rows, of_cpu ? of_interrupts : of_task);
		map_put_number(&self->extra_row_by_key, key, self->extra_rows.count);
	}
	return EXTRA_ROW | (u32)(map_get_number(&self->extra_row_by_key, key) - 1);
}

static const char *kind_of(const struct event_type *type)
{
	bool is_span = type->shape == SHAPE_SPAN;

	if (type->kind == KIND_SYSCALL)
		return "syscall";
	if (type->kind == KIND_PROBE)
		return is_span ? "probe" : "hit";
	if (type->kind == KIND_IRQ && is_span)
		return "interrupt";
	return is_span ? "span" : "instant";
}

/* Of the text in self->scratch, which it empties. */
static u32 add_name(struct page_events *self, const char *kind, enum call_action action)
{
	bool added;
	u32 name = intern_add(&self->name_texts, self->scratch.data, self->scratch.size, &added);

	if (added)
		array_push(&self->names,
			   (struct span_name){ .text = self->name_texts.entries.items[name].bytes,
					       .kind = kind,
					       .action = action });
	self->scratch.size = 0;
	return name;
}

static u32 name_of(struct page_events *self, const struct event *event)
{
	const struct event_type *type = event->type;
	u64 known = map_get_number(&self->name_by_type, (uintptr_t)type);

	if (known)
		return (u32)known - 1;
	self->scratch.size = 0;
	if (type->kind == KIND_SYSCALL)
		buffer_printf(&self->scratch, type->abi ? "%s (%s)" : "%s",
			      event_type_in_group(type, "syscall"), type->abi);
	else
		report_name_event(&self->scratch, event);
	u32 name = add_name(self, kind_of(type), type->action);

	if (type->kind == KIND_SYSCALL)
		map_put_number(&self->name_by_type, (uintptr_t)type, name + 1);
	return name;
}

/* Of the text in self->scratch, which it empties. */
static u32 object_of(struct page_events *self)
{
	u32 object = self->scratch.size
			     ? intern_add(&self->objects, self->scratch.data, self->scratch.size, NULL)
			     : 0;

	self->scratch.size = 0;
	return object;
}

static u32 descriptor_of(struct page_events *self, const struct event *event, enum field_tag tag)
{
	const struct value *fd = tag_value(event, tag, FIELD_FD, FIELD_FD);

	if (fd)
		descriptor_name(&self->scratch, fd);
	return object_of(self);
}

static struct logged_span span_of(struct page_events *self, const struct event *event)
{
	u64 ts = timeline_time(timeline_of(self), event->ts);

	return (struct logged_span){
		.ts = ts,
		.dur = MAX(timeline_time(timeline_of(self), event_end(event)), ts) - ts,
		.thread = row_of(self, event),
		.flags = event->flags & (EVENT_UNFINISHED | EVENT_BEGAN_EARLIER),
	};
}

static void add_event(struct page_events *self, const struct event *event)
{
	static const struct value_style style = { .paths = true, .endpoints = true };
	struct span_log *log = &self->logs[LOG_EVENTS];
	struct logged_span span = span_of(self, event);

	span.name = name_of(self, event);
	span.error = event->error;
	self->scratch.size = 0;
	if (event->type->action == CALL_COPY) {
		span.object = descriptor_of(self, event, TAG_COPY_FROM);
		span.target = descriptor_of(self, event, TAG_COPY_TO);
	} else if (event->type->kind == KIND_SYSCALL) {
		call_object_name(&self->scratch, event);
		span.object = object_of(self);
	}
	span.bytes = event->type->ret.tag == TAG_BYTE_COUNT ? call_result(event) : 0;
	if (!span_log_keeps(log, span.dur)) {
		span_log_add(log, span, NULL);
		return;
	}
	span.stack = event->stack ? profile_node_of(&self->stacks, event) : 0;
	text_add_call(&self->scratch, &style, event);
	if (self->scratch.size > ARGUMENTS_SZ_MAX) {
		self->scratch.size = ARGUMENTS_SZ_MAX;
		buffer_add_text(&self->scratch, " ... (the page holds no more of this)");
	}
	span_log_add(log, span, &self->scratch);
}

static void add_stack(struct page_events *self, const struct event *event, enum page_log log)
{
	struct logged_span span = span_of(self, event);

	span.stack = profile_node_of(&self->stacks, event);
	u64 key = (u64)span.stack * LOG_COUNT + log;

	if (event->stack && event->stack->depth && !map_get_number(&self->object_by_stack, key)) {
		self->scratch.size = 0;
		phrase_stack(&self->scratch, event->stack,
			     log == LOG_WAITS ? STACK_FROM_PROGRAM : STACK_WHOLE, PAGE_FRAMES_SHOWN);
		map_put_number(&self->object_by_stack, key, object_of(self) + 1);
	}
	span.object = (u32)MAX(map_get_number(&self->object_by_stack, key), 1) - 1;
	span_log_add(&self->logs[log], span, NULL);
}

/* Past the limit the last one grows, so that no stretch of loss goes unmarked. */
static void add_loss(struct page_events *self, const struct event *event)
{
	const struct value *source = tag_text(event, TAG_NAME), *count = tag_number(event, TAG_COUNT);
	const char *cause = loss_cause_text(loss_cause_of(event));
	u64 ts = timeline_time(timeline_of(self), event->ts);
	u64 end_ns = MAX(timeline_time(timeline_of(self), event_end(event)), ts);
	struct page_loss *last = self->losses.count < LOSSES_MAX ? NULL : &self->losses.items[LOSSES_MAX - 1];

	self->scratch.size = 0;
	if (last) {
		buffer_add_text(&self->scratch, "Events were lost many times in this stretch");
		end_ns = MAX(end_ns, last->ts + last->dur);
		ts = MIN(ts, last->ts);
		*last = (struct page_loss){ .ts = ts, .dur = end_ns - ts, .text = object_of(self) };
		return;
	}
	if (count)
		phrase_count(&self->scratch, count->u);
	buffer_add_text(&self->scratch, count ? " events of " : "Uncounted events of ");
	if (source)
		buffer_add(&self->scratch, source->bytes, source->size);
	buffer_printf(&self->scratch, cause ? " were lost, as %s" : " were lost", cause);
	array_push(&self->losses,
		   (struct page_loss){ .ts = ts, .dur = end_ns - ts, .text = object_of(self) });
}

static void add_request(struct page_events *self, const struct request *request)
{
	struct logged_span span = {
		.ts = request->ts,
		.dur = request_length(request),
		.thread = request->last->thread->index,
		.flags = request->answered ? 0 : EVENT_UNFINISHED,
	};

	self->scratch.size = 0;
	phrase_server(&self->scratch, request->first->connection);
	span.name = add_name(self, "request", CALL_OTHER);
	request_add_first_bytes(&self->scratch, request);
	span.object = object_of(self);
	buffer_add_text(&self->scratch, request_asks(request) ? ", asked on " : ", answered on ");
	phrase_name(&self->scratch, request->first->connection->call.object, 0);
	buffer_add_text(&self->scratch,
			request->began_earlier ? "; its first byte may have come earlier" : "");
	span_log_add(&self->logs[LOG_EVENTS], span, &self->scratch);
}

static int take_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct page_events *self = (struct page_events *)sink;

	if (self->report->sink.event(&self->report->sink, event, err))
		return -1;
	if (!report_covers(self->report, event))
		return 0;
	switch (event->type->kind) {
	case KIND_SWITCH:
	case KIND_WAKING:
	case KIND_STATE:
		break;
	case KIND_LOSS:
		add_loss(self, event);
		break;
	case KIND_SAMPLE:
		add_stack(self, event, LOG_SAMPLES);
		break;
	case KIND_WAIT:
		add_stack(self, event, LOG_WAITS);
		break;
	default:
		if (!event_is_note(event))
			add_event(self, event);
	}
	return 0;
}

/* A task may have had events before the timeline knew it to be traced. */
static u32 final_row(const struct page_events *self, u32 row)
{
	if (!(row & EXTRA_ROW))
		return row;
	const struct task_name *task = &self->extra_rows.items[row & ~EXTRA_ROW].task;
	const struct timeline_thread *thread =
		task->tid > 0 ? timeline_thread(timeline_of(self), task->tid) : NULL;

	return thread && thread->pid == task->pid
		       ? thread->index
		       : (u32)timeline_of(self)->threads.count + (row & ~EXTRA_ROW);
}

static int finish(struct sink *sink, struct error *err)
{
	struct page_events *self = (struct page_events *)sink;

	if (sink_finish(&self->report->sink, err))
		return -1;
	const struct socket_traffic *traffic = &self->report->why->traffic;

	for (size_t i = 0; i < traffic->requests.count; i++)
		if (report_covers_request(self->report, traffic->requests.items[i]))
			add_request(self, traffic->requests.items[i]);
	for (struct span_log *log = self->logs; log < self->logs + LOG_COUNT; log++) {
		for (size_t i = 0; i < log->spans.count; i++)
			log->spans.items[i].thread = final_row(self, log->spans.items[i].thread);
		for (size_t i = 0; i < log->summaries.count; i++)
			log->summaries.items[i].thread = final_row(self, log->summaries.items[i].thread);
		span_log_finish(log);
	}
	return 0;
}

static int start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink_start(&((struct page_events *)sink)->report->sink, info, err);
}

static void release(struct sink *sink)
{
	struct page_events *self = (struct page_events *)sink;

	for (size_t log = 0; log < LOG_COUNT; log++)
		span_log_free(&self->logs[log]);
	free(self->extra_rows.items);
	free(self->names.items);
	intern_free(&self->objects);
	free(self->losses.items);
	profile_free(&self->stacks);
	intern_free(&self->name_texts);
	map_free(&self->name_by_type, NULL);
	map_free(&self->extra_row_by_key, NULL);
	map_free(&self->object_by_stack, NULL);
	buffer_free(&self->scratch);
	free(self);
}

struct page_events *page_events_new(struct report *report, size_t limit)
{
	struct page_events *self = NEW(struct page_events);

	self->sink = (struct sink){ .start = start, .event = take_event, .finish = finish, .free = release };
	self->report = report;
	/* The page draws critical paths, and explains requests beside the command. */
	report->why->request.keeps_paths = report->why->request.with_requests = true;
	report->why->request.slowest = REQUESTS_EXPLAINED;
	self->stacks.detail = TREE_OF_FRAMES;
	for (size_t log = 0; log < LOG_COUNT; log++)
		self->logs[log].limit = limit;
	intern_add(&self->objects, "", 0, NULL);
	return self;
}
