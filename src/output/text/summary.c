#include "output/text/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analyze/call_counts.h"
#include "base/clock.h"
#include "base/escape.h"
#include "model/tags.h"
#include "output/lines.h"
#include "output/values.h"

#define NAME_COLUMNS 18 /* with their indent */
#define WIDENING_MAX 60

struct summary_thread {
	s32 tid;
	char comm[COMM_SZ];
	u64 calls;
	struct call_counts counts;
};

struct summary {
	struct lines lines;
	struct map by_tid;
	ARRAY(struct summary_thread *) threads;
	u64 calls, lost;
};

/* Probes and tracepoints are there only if they were asked for, unlike the rest of a default trace. */
static bool is_summed(const struct event *event)
{
	return event_is_call(event) ||
	       (!(event->flags & EVENT_UNFINISHED) &&
		(event->type->kind == KIND_PROBE || event_type_in_group(event->type, "tp")));
}

static int summary_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct summary *self = (struct summary *)sink;

	if (event->type->shape == SHAPE_LOSS && tag_number(event, TAG_COUNT))
		self->lost += tag_number(event, TAG_COUNT)->u;
	if (!is_summed(event))
		return 0;
	struct summary_thread *thread = map_get(&self->by_tid, (u32)event->tid);

	if (!thread) {
		thread = NEW(struct summary_thread);
		thread->tid = event->tid;
		map_put(&self->by_tid, (u32)event->tid, thread);
		array_push(&self->threads, thread);
	}
	memcpy(thread->comm, event->comm, COMM_SZ);
	call_counts_add(&thread->counts, event);
	thread->calls++;
	self->calls++;
	return 0;
}

/* The difference is taken in integers: in floating point its terms would cancel down to their rounding. */
static double variance_of(const struct call_count *row, u64 count)
{
	unsigned __int128 spread = count * row->squares - (unsigned __int128)row->total_ns * row->total_ns;

	return count > 1 ? (double)spread / ((double)count * (double)(count - 1)) : 0;
}

static void add_row(struct buffer *out, const struct call_count *row, int widening)
{
	u64 timed = row->calls - row->partial_calls;
	double calls = (double)MAX(timed, 1), mean = (double)row->total_ns / calls, ms = (double)NS_PER_MS;
	size_t start = out->size;

	buffer_add_text(out, "   ");
	name_format(out, row->name);
	buffer_printf(out, "%*s %8" PRIu64 " %6" PRIu64,
		      MAX(NAME_COLUMNS + widening - (int)(out->size - start), 0), "", row->calls,
		      row->errors);
	if (row->is_instant) {
		buffer_add_char(out, '\n');
		return;
	}
	if (!timed) {
		buffer_printf(out, " %9s %9s %9s %9s %10s\n", "?", "?", "?", "?", "?");
		return;
	}
	/* As in perf, the last column is the standard error of the mean, as a share of it. */
	buffer_printf(out, " %9.3f %9.3f %9.3f %9.3f %9.2f%%\n", (double)row->total_ns / ms,
		      (double)row->least_ns / ms, mean / ms, (double)row->most_ns / ms,
		      mean > 0 ? 100 * sqrt(variance_of(row, timed) / calls) / mean : 0);
}

static void add_partial_note(struct buffer *out, const struct call_count *row)
{
	if (!row->partial_calls)
		return;
	buffer_printf(out, "   The times leave out %" PRIu64 " ", row->partial_calls);
	name_format(out, row->name);
	buffer_printf(out, " whose start was not seen: over %.3f msec.\n",
		      (double)row->partial_ns / (double)NS_PER_MS);
}

/* Syscalls alone have perf's layout. Returns by how much the first column is wider, for other names. */
static int add_header(struct buffer *out, const struct call_counts *counts)
{
	const char *title = "syscall";
	int widening = 0;

	for (size_t i = 0; i < counts->rows.count; i++) {
		const char *name = counts->rows.items[i].name;

		if (!strchr(name, ':'))
			continue;
		title = "event";
		widening =
			MAX(widening, MIN((int)(strlen("   ") + strlen(name)) - NAME_COLUMNS, WIDENING_MAX));
	}
	buffer_printf(out, "   %-*s    calls  errors  total       min       avg       max       stddev\n",
		      15 + widening, title);
	buffer_printf(out, "%*s(msec)    (msec)    (msec)    (msec)        (%%)\n", 37 + widening, "");
	buffer_printf(
		out,
		"   ---------------%*s --------  ------ -------- --------- --------- ---------     ------\n",
		widening, "");
	return widening;
}

static int summary_finish(struct sink *sink, struct error *err)
{
	struct summary *self = (struct summary *)sink;
	struct buffer *out = &self->lines.stream.buf;

	buffer_add_text(out, "\n Summary of events:\n\n");
	for (size_t i = 0; i < self->threads.count; i++) {
		struct summary_thread *thread = self->threads.items[i];

		buffer_add_char(out, ' ');
		escape_text(out, thread->comm, strnlen(thread->comm, COMM_SZ), 0);
		buffer_printf(out, " (%d), %" PRIu64 " events, %.1f%%\n\n", thread->tid, thread->calls,
			      100 * (double)thread->calls / (double)self->calls);
		int widening = add_header(out, &thread->counts);

		call_counts_sort(&thread->counts, call_count_by_time);
		for (size_t row = 0; row < thread->counts.rows.count; row++)
			add_row(out, &thread->counts.rows.items[row], widening);
		for (size_t row = 0; row < thread->counts.rows.count; row++)
			add_partial_note(out, &thread->counts.rows.items[row]);
		buffer_add_text(out, "\n\n");
	}
	if (self->lost)
		buffer_printf(out, " %" PRIu64 " events were lost, and are not counted above.\n", self->lost);
	return lines_flush(sink, err);
}

static void thread_free(void *thread)
{
	call_counts_free(&((struct summary_thread *)thread)->counts);
	free(thread);
}

static void summary_free(struct sink *sink)
{
	map_free(&((struct summary *)sink)->by_tid, thread_free);
	free(((struct summary *)sink)->threads.items);
	lines_free(sink);
}

struct sink *summary_new(int fd, const char *name)
{
	struct summary *self = NEW(struct summary);

	lines_init(&self->lines, fd, name, summary_event);
	self->lines.sink.finish = summary_finish;
	self->lines.sink.free = summary_free;
	return &self->lines.sink;
}
