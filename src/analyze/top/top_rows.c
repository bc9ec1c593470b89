#include "analyze/top/top_rows.h"

#include "base/sort.h"

const char *const top_grouping_names[] = {
	[TOP_BY_THREAD] = "thread",
	[TOP_BY_PROCESS] = "process",
	[TOP_BY_CGROUP] = "cgroup",
};
const char *const top_figure_names[] = {
	[FIGURE_RUN] = "run",	    [FIGURE_WAIT] = "wait", [FIGURE_CALLS] = "calls",
	[FIGURE_ERRORS] = "errors", [FIGURE_READ] = "read", [FIGURE_WRITTEN] = "write",
};

static u64 key_of(const struct thread_activity *thread, enum top_grouping grouping)
{
	if (grouping == TOP_BY_CGROUP)
		return hash_text(0, thread->cgroup);
	return (u32)(grouping == TOP_BY_PROCESS ? thread->name.pid : thread->name.tid);
}

static int compare_states(const struct thread_activity *a, const struct thread_activity *b)
{
	return ascending(a->state, b->state) ?: strcmp(a->blocked_in, b->blocked_in);
}

static int by_group(const void *first, const void *second, void *view)
{
	const struct thread_activity *a = *(const struct thread_activity *const *)first;
	const struct thread_activity *b = *(const struct thread_activity *const *)second;
	enum top_grouping grouping = ((const struct top_view *)view)->grouping;
	int order = ascending(key_of(a, grouping), key_of(b, grouping)) ?: compare_states(a, b);

	return order ?: ascending((u32)a->name.tid, (u32)b->name.tid);
}

static int larger_first(double a, double b)
{
	return (a < b) - (a > b);
}

static int by_figure(const void *first, const void *second, void *view)
{
	const struct top_row *a = first, *b = second;
	enum activity_figure figure = ((const struct top_view *)view)->order;
	int order = larger_first(a->figures[figure], b->figures[figure]);

	for (figure = 0; !order && figure < FIGURE_COUNT; figure++)
		order = larger_first(a->figures[figure], b->figures[figure]);
	/* Of idle threads, the newest are the likeliest to be of interest, and the kernel's own the least. */
	return order ?: descending(a->key, b->key);
}

/* Threads that do the same lie together, in the order of the states: unknown, running, runnable, blocked. */
static void choose_typical(struct top_row *row)
{
	for (size_t first = 0, end = 0; first < row->thread_count; first = end) {
		const struct thread_activity *thread = row->threads[first];

		while (end < row->thread_count && !compare_states(thread, row->threads[end]))
			end++;
		if (!row->typical || row->typical->state == THREAD_UNKNOWN ||
		    (row->typical->state == THREAD_BLOCKED && end - first > row->typical_count)) {
			row->typical = thread;
			row->typical_count = end - first;
		}
	}
}

static void sum_up(struct top_row *row)
{
	row->named = row->threads[0];
	for (size_t i = 0; i < row->thread_count; i++) {
		const struct thread_activity *thread = row->threads[i];

		for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
			row->figures[figure] += thread->figures[figure];
		row->has_times |= thread->has_times;
		row->named = thread->name.tid == thread->name.pid ? thread : row->named;
	}
	choose_typical(row);
}

void top_rows_fill(struct top_rows *rows, const struct activity_snapshot *snapshot, struct top_view view)
{
	size_t count = snapshot->threads.count;

	rows->rows.count = rows->threads.count = 0;
	if (!count)
		return;
	for (size_t i = 0; i < count; i++)
		array_push(&rows->threads, &snapshot->threads.items[i]);
	qsort_r(rows->threads.items, count, sizeof(const struct thread_activity *), by_group, &view);
	for (size_t first = 0, end = 0; first < count; first = end) {
		struct top_row row = { .key = key_of(rows->threads.items[first], view.grouping),
				       .threads = &rows->threads.items[first] };

		while (end < count && key_of(rows->threads.items[end], view.grouping) == row.key)
			end++;
		row.thread_count = end - first;
		sum_up(&row);
		array_push(&rows->rows, row);
	}
	qsort_r(rows->rows.items, rows->rows.count, sizeof(*rows->rows.items), by_figure, &view);
}

void top_rows_free(struct top_rows *rows)
{
	free(rows->rows.items);
	free(rows->threads.items);
}
