#include "output/top/top_text.h"

#include <inttypes.h>

#include "base/clock.h"
#include "output/phrases.h"

#define ID_COLUMNS 7
#define NAME_COLUMNS 15
#define WIDE_FROM_COLUMNS 100 /* a narrower line leaves out a thread's pid, and words that can be guessed */
#define CGROUP_COLUMNS (ID_COLUMNS + 1 + NAME_COLUMNS)
#define WIDE_CGROUP_COLUMNS 48
#define ELIDED_MIN 8

static const struct column {
	const char *title;
	int width;
} figure_columns[FIGURE_COUNT] = {
	[FIGURE_RUN] = { "RUN%", 5 },	  [FIGURE_WAIT] = { "WAIT%", 6 }, [FIGURE_CALLS] = { "CALL/s", 7 },
	[FIGURE_ERRORS] = { "ERR/s", 6 }, [FIGURE_READ] = { "RD/s", 6 },  [FIGURE_WRITTEN] = { "WR/s", 6 },
};

static bool is_wide(size_t columns)
{
	return !columns || columns >= WIDE_FROM_COLUMNS;
}

void top_add_summary(struct buffer *out, const struct activity_snapshot *snapshot, u64 start_ns)
{
	size_t counts[THREAD_STATE_COUNT] = { 0 };

	for (size_t i = 0; i < snapshot->threads.count; i++)
		counts[snapshot->threads.items[i].state]++;
	if (snapshot->lost_uncounted)
		buffer_add_text(out, "LOST some calls; ");
	else if (snapshot->lost)
		buffer_printf(out, "LOST %" PRIu64 " calls; ", snapshot->lost);
	buffer_printf(out, "At %.1f s: %zu running, %zu waiting for a CPU, %zu blocked",
		      (double)(snapshot->end_ns - start_ns) / NS_PER_S, counts[THREAD_RUNNING],
		      counts[THREAD_RUNNABLE], counts[THREAD_BLOCKED]);
}

static size_t cgroup_columns(size_t columns)
{
	return is_wide(columns) ? WIDE_CGROUP_COLUMNS : CGROUP_COLUMNS;
}

void top_add_header(struct buffer *out, struct top_view view, size_t columns)
{
	if (view.grouping == TOP_BY_PROCESS || (view.grouping == TOP_BY_THREAD && is_wide(columns)))
		buffer_printf(out, "%*s ", ID_COLUMNS, "PID");
	if (view.grouping == TOP_BY_THREAD)
		buffer_printf(out, "%*s ", ID_COLUMNS, "TID");
	if (view.grouping == TOP_BY_CGROUP)
		buffer_printf(out, "%-*s", (int)cgroup_columns(columns), "CGROUP");
	else
		buffer_printf(out, "%-*s", NAME_COLUMNS, "NAME");
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		buffer_printf(out, "%*s", figure_columns[i].width, figure_columns[i].title);
	buffer_add_text(out, " DOING");
}

static void add_id(struct buffer *out, s32 id)
{
	if (id == ID_UNKNOWN)
		buffer_printf(out, "%*s ", ID_COLUMNS, "?");
	else
		buffer_printf(out, "%*d ", ID_COLUMNS, id);
}

static void add_comm(struct buffer *out, const struct thread_activity *thread)
{
	char comm[COMM_SZ + 1] = "";

	memcpy(comm, thread->name.comm, COMM_SZ);
	phrase_name(out, comm, 0);
}

static void pad_to(struct buffer *out, size_t start, size_t width)
{
	buffer_printf(out, "%*s",
		      (int)(width - MIN(phrase_width(out->data + start, out->size - start), width)), "");
}

/* In five columns at most: "0.5", "812", "12.3k", "450M". */
static void add_rate(struct buffer *out, double rate, double step, int width)
{
	static const char *const units[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t unit = 0;

	for (; rate >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
		rate /= step;
	bool has_tenths = unit ? rate < 99.95 : rate > 0 && rate < 0.95;

	buffer_printf(out, "%*.*f%s", width - !!unit, has_tenths, rate, units[unit]);
}

static void add_figures(struct buffer *out, const struct top_row *row)
{
	for (size_t i = 0; i < FIGURE_COUNT; i++) {
		int width = figure_columns[i].width;

		if (i > FIGURE_WAIT)
			add_rate(out, row->figures[i], i >= FIGURE_READ ? 1024 : 1000, width);
		else if (row->has_times)
			buffer_printf(out, " %*.0f", width - 1, 100 * row->figures[i]);
		else
			buffer_printf(out, "%*s", width, "?");
	}
}

/* `room` is 0 for any. */
static void add_doing(struct buffer *out, const struct top_row *row, bool is_brief, size_t room)
{
	const struct thread_activity *thread = row->typical;
	size_t start = out->size;

	if (row->thread_count > 1)
		buffer_printf(out, "%zu/%zu ", row->typical_count, row->thread_count);
	if (thread->state == THREAD_RUNNING)
		buffer_add_text(out, "running");
	else if (thread->state == THREAD_RUNNABLE)
		buffer_add_text(out, "waiting for a CPU");
	else if (thread->state == THREAD_UNKNOWN)
		buffer_add_text(out, thread->has_exited ? "exited" : "outside this PID namespace");
	else
		buffer_add_text(out, !*thread->blocked_in ? "blocked" : is_brief ? "" : "blocked in ");
	phrase_name(out, thread->blocked_in, room ? MAX(room - MIN(out->size - start, room), ELIDED_MIN) : 0);
}

void top_add_doing(struct buffer *out, const struct top_row *row)
{
	add_doing(out, row, false, 0);
}

static const char *cgroup_of(const struct top_row *row)
{
	return *row->named->cgroup ? row->named->cgroup : "?";
}

void top_add_row(struct buffer *out, const struct top_row *row, struct top_view view, size_t columns)
{
	size_t start = out->size;

	if (view.grouping == TOP_BY_PROCESS || (view.grouping == TOP_BY_THREAD && is_wide(columns)))
		add_id(out, row->named->name.pid);
	if (view.grouping == TOP_BY_THREAD)
		add_id(out, row->named->name.tid);
	size_t name_start = out->size;

	if (view.grouping == TOP_BY_CGROUP)
		phrase_name(out, cgroup_of(row), columns ? cgroup_columns(columns) : 0);
	else
		add_comm(out, row->named);
	pad_to(out, name_start, view.grouping == TOP_BY_CGROUP ? cgroup_columns(columns) : NAME_COLUMNS);
	add_figures(out, row);
	buffer_add_char(out, ' ');
	size_t used = phrase_width(out->data + start, out->size - start);

	add_doing(out, row, !is_wide(columns), columns ? MAX(columns, used + 1) - used : 0);
}

void top_add_title(struct buffer *out, const struct top_row *row, struct top_view view)
{
	if (view.grouping == TOP_BY_CGROUP) {
		phrase_name(out, cgroup_of(row), 0);
		return;
	}
	add_comm(out, row->named);
	buffer_printf(out, " %d", row->named->name.pid);
	if (view.grouping == TOP_BY_THREAD && row->named->name.tid != row->named->name.pid)
		buffer_printf(out, "/%d", row->named->name.tid);
}

void top_add_table(struct buffer *out, const struct activity_snapshot *snapshot, struct top_view view,
		   u64 start_ns, size_t row_limit)
{
	struct top_rows rows = { 0 };

	top_rows_fill(&rows, snapshot, view);
	size_t shown = row_limit ? MIN(row_limit, rows.rows.count) : rows.rows.count;

	top_add_summary(out, snapshot, start_ns);
	buffer_add_char(out, '\n');
	top_add_header(out, view, 0);
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < shown; i++) {
		top_add_row(out, &rows.rows.items[i], view, 0);
		buffer_add_char(out, '\n');
	}
	if (shown < rows.rows.count)
		buffer_printf(out, "%zu more; --limit 0 prints them all\n", rows.rows.count - shown);
	buffer_add_char(out, '\n');
	top_rows_free(&rows);
}
