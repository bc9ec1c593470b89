#include "output/strace/strace_summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analyze/call_counts.h"
#include "base/clock.h"
#include "base/sort.h"
#include "output/lines.h"
#include "output/values.h"

#define RULE "------ ----------- ----------- --------- --------- ----------------\n"

typedef int compare_fn(const void *first, const void *second);

struct strace_summary {
	struct lines lines;
	struct call_counts counts[2]; /* native, and 32-bit */
	compare_fn *compare;	      /* may be NULL */
};

static int by_name(const void *first, const void *second)
{
	return strcmp(((const struct call_count *)first)->name, ((const struct call_count *)second)->name);
}

#define MOST_FIRST(function, member) \
	static int function(const void *first, const void *second) \
	{ \
		const struct call_count *a = first, *b = second; \
		return descending(a->member, b->member) ?: by_name(a, b); \
	}
MOST_FIRST(by_calls, calls)
MOST_FIRST(by_errors, errors)
MOST_FIRST(by_least, least_ns)
MOST_FIRST(by_most, most_ns)

static int by_mean(const void *first, const void *second)
{
	const struct call_count *a = first, *b = second;

	return descending(a->total_ns / a->calls, b->total_ns / b->calls) ?: by_name(a, b);
}

static const struct {
	const char *words; /* each between spaces */
	compare_fn *compare;
} orders[] = {
	{ " time time-percent time_percent time-total time_total total-time total_time ",
	  call_count_by_time },
	{ " min-time min_time shortest time-min time_min ", by_least },
	{ " max-time max_time longest time-max time_max ", by_most },
	{ " avg-time avg_time time-avg time_avg ", by_mean },
	{ " calls count ", by_calls },
	{ " errors error ", by_errors },
	{ " name syscall syscall-name syscall_name ", by_name },
	{ " nothing none " },
};

static int summary_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct event call = *event;

	/* strace times a call that it finds under way from the moment of attaching. */
	call.flags &= ~EVENT_BEGAN_EARLIER;
	if (event_is_call(event) && (event->error || event->ret.state != VALUE_ABSENT))
		call_counts_add(&((struct strace_summary *)sink)->counts[!!event->type->abi], &call);
	return 0;
}

static void add_row(struct buffer *out, const struct call_count *row, u64 total_ns)
{
	buffer_printf(out, "%6.2f %11.6f %11" PRIu64 " %9" PRIu64 " %9.0" PRIu64 " ",
		      100 * (double)row->total_ns / (double)MAX(total_ns, 1),
		      (double)row->total_ns / NS_PER_S, (u64)(row->total_ns / MAX(row->calls, 1) / NS_PER_US),
		      row->calls, row->errors);
	name_format(out, row->name);
	buffer_add_char(out, '\n');
}

static void add_table(struct buffer *out, const struct call_counts *counts)
{
	struct call_count total = { .name = "total" };

	for (size_t i = 0; i < counts->rows.count; i++) {
		total.calls += counts->rows.items[i].calls;
		total.errors += counts->rows.items[i].errors;
		total.total_ns += counts->rows.items[i].total_ns;
	}
	buffer_add_text(out, "% time     seconds  usecs/call     calls    errors syscall\n" RULE);
	for (size_t i = 0; i < counts->rows.count; i++)
		add_row(out, &counts->rows.items[i], total.total_ns);
	buffer_add_text(out, RULE);
	add_row(out, &total, total.total_ns);
}

static int summary_finish(struct sink *sink, struct error *err)
{
	struct strace_summary *self = (struct strace_summary *)sink;

	for (size_t abi = 0; abi < COUNT_OF(self->counts); abi++) {
		if (!self->counts[abi].rows.count)
			continue;
		if (abi)
			buffer_add_text(&self->lines.stream.buf,
					"System call usage summary for 32 bit mode:\n");
		if (self->compare)
			call_counts_sort(&self->counts[abi], self->compare);
		add_table(&self->lines.stream.buf, &self->counts[abi]);
	}
	return lines_flush(sink, err);
}

static void summary_free(struct sink *sink)
{
	struct strace_summary *self = (struct strace_summary *)sink;

	for (size_t abi = 0; abi < COUNT_OF(self->counts); abi++)
		call_counts_free(&self->counts[abi]);
	lines_free(sink);
}

struct sink *strace_summary_new(int fd, const char *name, const char *order, struct error *err)
{
	char *word = memory_format(" %s ", order ? order : "time");
	size_t at = 0;

	while (at < COUNT_OF(orders) && !strstr(orders[at].words, word))
		at++;
	free(word);
	if (at == COUNT_OF(orders)) {
		error_fill(err, ERROR_USAGE,
			   "-S takes time, min-time, max-time, avg-time, calls, errors, name or nothing, not "
			   "'%s'",
			   order);
		return NULL;
	}
	struct strace_summary *self = NEW(struct strace_summary);

	lines_init(&self->lines, fd, name, summary_event);
	self->lines.sink.finish = summary_finish;
	self->lines.sink.free = summary_free;
	self->compare = orders[at].compare;
	return &self->lines.sink;
}
