#include "output/report/page_trace.h"

#include <stdlib.h>

#include "model/codes.h"
#include "output/json_writer.h"
#include "output/page/page.h"
#include "output/page/page_tree.h"
#include "output/phrases.h"
#include "output/report/page_states.h"
#include "output/report/page_why.h"
#include "output/why/why_phrases.h"

enum column_coding {
	AS_IS,
	AS_STEPS, /* each number less the one before */
	AS_OBJECTS,
};

struct column {
	const char *key;
	size_t offset, size;
	enum column_coding coding;
};

#define COLUMN(key, member, coding) \
	{ \
		key, offsetof(struct logged_span, member), sizeof(((struct logged_span *)0)->member), coding \
	}

static const struct column columns[] = {
	COLUMN("thread", thread, AS_STEPS),
	COLUMN("ts", ts, AS_STEPS),
	COLUMN("dur", dur, AS_IS),
	COLUMN("name", name, AS_IS),
	COLUMN("stack", stack, AS_IS),
	COLUMN("error", error, AS_IS),
	COLUMN("object", object, AS_OBJECTS),
	COLUMN("target", target, AS_OBJECTS),
	COLUMN("flags", flags, AS_IS),
	COLUMN("bytes", bytes, AS_IS),
	COLUMN("count", count, AS_IS),
	COLUMN("total", total_ns, AS_IS),
};

struct trace_writer {
	struct buffer *out;
	const struct page_events *events;
	const struct timeline *timeline;
	struct buffer phrase;
	/* Only the objects that are used are written, numbered in order of use. */
	u32 *object_numbers;
	ARRAY(u32) used_objects;
};

static s64 cell_of(const struct logged_span *span, const struct column *column)
{
	const void *member = (const char *)span + column->offset;

	return column->size == sizeof(u32) ? *(const u32 *)member : (s64)MIN(*(const u64 *)member, INT64_MAX);
}

static u32 number_object(struct trace_writer *self, u32 object)
{
	if (object && !self->object_numbers[object]) {
		array_push(&self->used_objects, object);
		self->object_numbers[object] = (u32)self->used_objects.count;
	}
	return self->object_numbers[object];
}

/* One that is all zeros is left out. */
static void add_column(struct trace_writer *self, const struct span_log *log, const struct column *column)
{
	size_t zeros = 0;
	s64 last = 0;

	while (zeros < log->spans.count && !cell_of(&log->spans.items[zeros], column))
		zeros++;
	if (zeros == log->spans.count)
		return;
	json_open(self->out, column->key, '[');
	for (size_t i = 0; i < log->spans.count; i++) {
		s64 cell = cell_of(&log->spans.items[i], column);

		json_number(self->out, NULL,
			    column->coding == AS_OBJECTS ? number_object(self, (u32)cell) : cell - last);
		last = column->coding == AS_STEPS ? cell : 0;
	}
	buffer_add_char(self->out, ']');
}

static void add_log(struct trace_writer *self, const char *key, const struct span_log *log)
{
	json_open(self->out, key, '{');
	json_number(self->out, "length", (s64)log->spans.count);
	json_number(self->out, "least", (s64)log->least_ns);
	json_number(self->out, "folded", (s64)log->folded_count);
	json_number(self->out, "stretchBits", log->stretch_bits);
	json_flag(self->out, "objectsDropped", log->objects_dropped);
	json_open(self->out, "columns", '{');
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		add_column(self, log, &columns[i]);
	buffer_add_text(self->out, "}}");
}

static void add_thread(struct trace_writer *self, const struct timeline_thread *thread)
{
	const struct actor *actor = thread_actor(thread);

	json_open(self->out, NULL, '{');
	phrase_actor(&self->phrase, actor);
	page_phrase(self->out, "name", &self->phrase);
	json_number(self->out, "pid", thread->pid);
	json_number(self->out, "tid", thread->tid);
	json_number(self->out, "leader", thread->leader->index);
	json_flag(self->out, "traced", thread->traced);
	phrase_command(&self->phrase, actor->command ? actor->command : "", 0);
	page_phrase(self->out, "command", &self->phrase);
	buffer_add_char(self->out, '}');
}

static void add_extra_row(struct trace_writer *self, const struct extra_row *row, size_t index)
{
	char comm[COMM_SZ + 1] = "";

	memcpy(comm, row->task.comm, COMM_SZ);
	phrase_name(&self->phrase, comm, 0);
	if (row->task.tid)
		buffer_printf(&self->phrase, row->task.tid > 0 ? " (%d)" : " (in another PID namespace)",
			      row->task.tid);
	else
		buffer_printf(&self->phrase, row->cpu >= 0 ? "CPU %d" : "No CPU", row->cpu);
	json_open(self->out, NULL, '{');
	page_phrase(self->out, "name", &self->phrase);
	json_number(self->out, "pid", row->task.pid);
	json_number(self->out, "tid", row->task.tid);
	json_number(self->out, "leader", (s64)index);
	json_flag(self->out, "traced", false);
	page_string(self->out, "command", "");
	buffer_add_char(self->out, '}');
}

static void add_threads(struct trace_writer *self)
{
	size_t count = self->timeline->threads.count;

	json_open(self->out, "threads", '[');
	for (size_t i = 0; i < count; i++)
		add_thread(self, self->timeline->threads.items[i]);
	for (size_t i = 0; i < self->events->extra_rows.count; i++)
		add_extra_row(self, &self->events->extra_rows.items[i], count + i);
	buffer_add_char(self->out, ']');
}

static const char *action_name(enum call_action action)
{
	static const char *const names[] = {
		[CALL_READ] = "read", [CALL_WRITE] = "write", [CALL_COPY] = "copy", [CALL_FLUSH] = "flush"
	};

	return action < COUNT_OF(names) && names[action] ? names[action] : "";
}

static void add_names(struct trace_writer *self)
{
	json_open(self->out, "names", '[');
	for (size_t i = 0; i < self->events->names.count; i++) {
		const struct span_name *name = &self->events->names.items[i];

		json_open(self->out, NULL, '{');
		page_name(self->out, "text", name->text);
		page_string(self->out, "kind", name->kind);
		page_string(self->out, "action", action_name(name->action));
		buffer_add_char(self->out, '}');
	}
	buffer_add_char(self->out, ']');
}

static void add_errnos(struct trace_writer *self)
{
	const struct span_log *log = &self->events->logs[LOG_EVENTS];
	struct map seen = { 0 };

	json_open(self->out, "errnos", '{');
	for (size_t i = 0; i < log->spans.count; i++) {
		u32 error = log->spans.items[i].error;

		if (!error || map_get_number(&seen, error))
			continue;
		map_put_number(&seen, error, 1);
		json_key(self->out, NULL);
		buffer_printf(self->out, "\"%u\":", error);
		errno_format(&self->phrase, error);
		page_phrase(self->out, NULL, &self->phrase);
	}
	buffer_add_char(self->out, '}');
	map_free(&seen, NULL);
}

static void add_losses(struct trace_writer *self)
{
	json_open(self->out, "losses", '[');
	for (size_t i = 0; i < self->events->losses.count; i++) {
		const struct page_loss *loss = &self->events->losses.items[i];

		json_open(self->out, NULL, '{');
		json_number(self->out, "from", (s64)loss->ts);
		json_number(self->out, "to", (s64)(loss->ts + loss->dur));
		page_name(self->out, "text", self->events->objects.entries.items[loss->text].bytes);
		buffer_add_char(self->out, '}');
	}
	buffer_add_char(self->out, ']');
}

static void add_objects(struct trace_writer *self)
{
	json_open(self->out, "objects", '[');
	page_string(self->out, NULL, "");
	for (size_t i = 0; i < self->used_objects.count; i++)
		page_name(self->out, NULL,
			  self->events->objects.entries.items[self->used_objects.items[i]].bytes);
	buffer_add_char(self->out, ']');
}

void page_add_trace(struct buffer *out, const struct page_events *events)
{
	struct trace_writer self = {
		.out = out,
		.events = events,
		.timeline = events->report->why->timeline,
		.object_numbers = memory_new(events->objects.entries.count, sizeof(u32)),
	};

	json_open(out, NULL, '{');
	json_number(out, "sampleHz", self.timeline->info.sample_hz);
	add_threads(&self);
	json_key(out, "states");
	page_add_states(out, events->report, events->logs[LOG_EVENTS].limit);
	add_log(&self, "events", &events->logs[LOG_EVENTS]);
	add_log(&self, "samples", &events->logs[LOG_SAMPLES]);
	add_log(&self, "waits", &events->logs[LOG_WAITS]);
	add_names(&self);
	add_objects(&self);
	add_errnos(&self);
	add_losses(&self);
	json_key(out, "paths");
	page_add_paths(out, events->report->why);
	json_key(out, "tree");
	page_add_tree(out, &events->stacks);
	buffer_add_char(out, '}');
	buffer_free(&self.phrase);
	free(self.object_numbers);
	free(self.used_objects.items);
}
