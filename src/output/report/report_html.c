#include "output/report/report_html.h"

#include "output/json_writer.h"
#include "output/markup.h"
#include "output/page/page.h"
#include "output/phrases.h"
#include "output/report/page_arguments.h"
#include "output/report/page_trace.h"
#include "output/report/page_why.h"
#include "output/report/report_tables.h"

#include "report.html.h"

/* A page stays under 20 MB. The rest of that is for its tables, and for finding each event's arguments. */
#define EVENTS_SZ_MAX ((size_t)15 * 1000 * 1000)
#define ARGUMENTS_SZ_MIN ((size_t)2 * 1000 * 1000)
#define LOG_LIMIT_MIN 50000

/* Empties `phrase`. */
static void add_paragraph(struct buffer *out, const char *class, struct buffer *phrase)
{
	markup_add_paragraph(out, class, buffer_text(phrase));
	phrase->size = 0;
}

/* The warning and the facts are markup, for whatever reads the file without running its script. */
static void add_warning(struct buffer *out, const struct report *report)
{
	struct buffer phrase = { 0 };

	if (report->cut) {
		phrase_report_cut(&phrase, report);
		add_paragraph(out, "warning", &phrase);
	}
	buffer_free(&phrase);
}

static void add_facts(struct buffer *out, const struct report *report)
{
	const struct filter *scope = &report->scope.filter;
	struct buffer phrase = { 0 };

	phrase_report_totals(&phrase, report);
	add_paragraph(out, report->losses.count ? "alert" : "note", &phrase);
	if (scope->from_ns || scope->to_ns) {
		buffer_add_text(&phrase, "This page has only a part of the recording, from ");
		phrase_time(&phrase, report->from_ns);
		buffer_add_text(&phrase, " to ");
		phrase_time(&phrase, report->to_ns);
		buffer_add_text(&phrase, ".");
		add_paragraph(out, "note", &phrase);
	}
	if (scope->pids || scope->tids)
		markup_add_paragraph(out, "note", "This page has only the threads that were asked for.");
	for (size_t i = 0; i < report->notes.count; i++) {
		phrase_name(&phrase, report->notes.items[i], 0);
		add_paragraph(out, "note", &phrase);
	}
	buffer_free(&phrase);
}

static void add_numbers(struct buffer *out, const char *key, const u64 *numbers, size_t count)
{
	json_open(out, key, '[');
	for (size_t i = 0; i < count; i++)
		json_number(out, NULL, (s64)MIN(numbers[i], INT64_MAX));
	buffer_add_char(out, ']');
}

static void add_row(struct buffer *out, const struct report_table *table, const struct table_row *row)
{
	size_t columns = 0;

	json_open(out, NULL, '{');
	json_open(out, "cells", '[');
	for (; table->heads[columns]; columns++)
		page_string(out, NULL, row->cells[columns]);
	buffer_add_char(out, ']');
	add_numbers(out, "values", row->values, columns);
	if (row->depth)
		json_number(out, "depth", row->depth);
	if (row->thread)
		json_number(out, "thread", row->thread->index);
	if (row->state_ns)
		add_numbers(out, "states", row->state_ns, THREAD_STATE_COUNT);
	if (row->times) {
		u64 counts[HISTOGRAM_OCTAVES];

		histogram_octaves(row->times, counts);
		add_numbers(out, "octaves", counts, histogram_octave_of(row->times->most_ns) + 1);
	}
	buffer_add_char(out, '}');
}

static void add_table(struct buffer *out, const struct report_table *table)
{
	json_open(out, NULL, '{');
	page_string(out, "id", table->id);
	page_string(out, "title", table->title);
	page_string(out, "absence", table->absence ? table->absence : "");
	json_number(out, "omitted", (s64)table->omitted);
	json_open(out, "heads", '[');
	for (size_t column = 0; table->heads[column]; column++)
		page_string(out, NULL, table->heads[column]);
	buffer_add_char(out, ']');
	json_open(out, "rows", '[');
	for (size_t i = 0; i < table->rows.count; i++)
		add_row(out, table, &table->rows.items[i]);
	buffer_add_text(out, "]}");
}

/* SummaryData of page/web/types.d.ts: what the page shows at once. */
static void add_summary(struct buffer *out, const struct report *report, const struct page_request *request)
{
	struct report_tables tables;

	report_tables_build(&tables, report, request->rows, PAGE_FRAMES_SHOWN);
	json_open(out, NULL, '{');
	page_name(out, "file", request->file);
	json_flag(out, "cut", report->cut);
	json_number(out, "from", (s64)report->from_ns);
	json_number(out, "to", (s64)report->to_ns);
	json_key(out, "why");
	page_add_why(out, report, request->rows);
	json_open(out, "tables", '[');
	for (size_t i = 0; i < tables.tables.count; i++)
		add_table(out, &tables.tables.items[i]);
	buffer_add_text(out, "]}");
	report_tables_free(&tables);
}

/* Events whose files and stacks are all different take far more room than usual, and then fewer are kept. */
static void add_trace(struct buffer *out, struct page_events *events)
{
	struct buffer json = { 0 };

	for (;;) {
		struct span_log *largest = events->logs;

		json.size = out->size = 0;
		page_add_trace(&json, events);
		page_add_packed(out, &json);
		for (struct span_log *log = events->logs; log < events->logs + LOG_COUNT; log++)
			largest = log->spans.count > largest->spans.count ? log : largest;
		if (out->size <= EVENTS_SZ_MAX - ARGUMENTS_SZ_MIN || largest->limit < LOG_LIMIT_MIN)
			break;
		span_log_halve(largest);
	}
	buffer_free(&json);
}

void report_html_add(struct buffer *out, struct page_events *events, const struct page_request *request)
{
	enum {
		TITLE,
		TARGET,
		WARNING,
		FACTS,
		SUMMARY,
		ARGUMENTS,
		TRACE,
		SCRATCH,
		PART_COUNT
	};
	const struct report *report = events->report;
	struct buffer parts[PART_COUNT] = { 0 }, *scratch = &parts[SCRATCH];

	phrase_name(scratch, report->why->timeline->info.target, SCREEN_COLUMNS);
	markup_add_text(&parts[TITLE], buffer_text(scratch));
	scratch->size = 0;
	phrase_name(scratch, report->why->timeline->info.target, 0);
	markup_add_text(&parts[TARGET], buffer_text(scratch));
	scratch->size = 0;
	add_warning(&parts[WARNING], report);
	add_facts(&parts[FACTS], report);
	if (request->is_filtered)
		markup_add_paragraph(&parts[FACTS], "alert",
				     "This page has only the events that matched --where.");
	add_summary(&parts[SUMMARY], report, request);
	add_trace(&parts[TRACE], events);
	page_add_arguments(&parts[ARGUMENTS], &events->logs[LOG_EVENTS],
			   MAX(EVENTS_SZ_MAX - MIN(parts[TRACE].size, EVENTS_SZ_MAX), ARGUMENTS_SZ_MIN));
	page_fill(out, report_html,
		  (const struct page_slot[]){
			  { "title", &parts[TITLE] },
			  { "target", &parts[TARGET] },
			  { "warning", &parts[WARNING] },
			  { "facts", &parts[FACTS] },
			  { "summary", &parts[SUMMARY] },
			  { "arguments", &parts[ARGUMENTS] },
			  { "trace", &parts[TRACE] },
			  { 0 },
		  });
	for (size_t i = 0; i < PART_COUNT; i++)
		buffer_free(&parts[i]);
}
