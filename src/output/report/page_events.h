/* Gathers the events that the page's timeline shows, beside the sums of a report. */
#pragma once

#include "analyze/profile/profile.h"
#include "analyze/report/report.h"
#include "output/report/span_log.h"

/* As many as a page can hold of each of events, samples and waits, and of threads' states. */
#define PAGE_SPANS_MAX 1100000

enum page_log {
	LOG_EVENTS,
	LOG_SAMPLES,
	LOG_WAITS,
	LOG_COUNT
};

struct span_name {
	const char *text;
	const char *kind; /* as SpanKind of page/web/types.d.ts */
	enum call_action action;
};

/* A row for events that are of no thread in the report's timeline: of another task, or a CPU's interrupts. */
struct extra_row {
	struct task_name task;
	s32 cpu; /* ID_UNKNOWN for a task */
};

struct page_loss {
	u64 ts, dur;
	u32 text; /* among the objects */
};

struct page_events {
	struct sink sink;
	struct report *report;
	/* A span's thread is an index in the timeline, or counts on from there through `extra_rows`. */
	struct span_log logs[LOG_COUNT];
	ARRAY(struct extra_row) extra_rows;
	ARRAY(struct span_name) names;
	/* The first is "". That of a sample or wait is its stack, as the tables put it. */
	struct intern objects;
	ARRAY(struct page_loss) losses;
	struct profile stacks;

	struct intern name_texts;
	struct map name_by_type, extra_row_by_key, object_by_stack;
	struct buffer scratch;
};

/* A sink that also feeds `report`, which stays the caller's. `limit` is PAGE_SPANS_MAX, but for tests. */
struct page_events *page_events_new(struct report *report, size_t limit);
