/* A snapshot's threads, grouped and sorted. */
#pragma once

#include "analyze/top/activity.h"

enum top_grouping {
	TOP_BY_THREAD,
	TOP_BY_PROCESS,
	TOP_BY_CGROUP,
	GROUPING_COUNT
};

/* "thread" and so on; "run" and so on. */
extern const char *const top_grouping_names[GROUPING_COUNT], *const top_figure_names[FIGURE_COUNT];

struct top_view {
	enum top_grouping grouping;
	enum activity_figure order;
};

struct top_row {
	u64 key; /* the same for its group in each snapshot */
	const struct thread_activity *const *threads;
	size_t thread_count;
	/* Gives the row its ids and name: a process's leader, if that is there. */
	const struct thread_activity *named;
	/* The busiest; or if all are blocked, one of those most alike. */
	const struct thread_activity *typical;
	size_t typical_count; /* of threads that do the same */
	bool has_times;
	double figures[FIGURE_COUNT];
};

/* Starts out zeroed. It points into the snapshot. */
struct top_rows {
	ARRAY(struct top_row) rows;
	ARRAY(const struct thread_activity *) threads;
};

void top_rows_fill(struct top_rows *rows, const struct activity_snapshot *snapshot, struct top_view view);
void top_rows_free(struct top_rows *rows);
