/* Compares two recordings: what took more or less time, and whether that is more than noise. */
#pragma once

#include "analyze/profile/profile.h"
#include "analyze/report/report.h"

/* A count of samples that differs by fewer standard deviations than this is noise. */
#define NOISE_DEVIATIONS 3
/* So is any change below a part in this many of the larger of its two times. */
#define NOISE_PARTS_OF_ROW 10

enum diff_side {
	BEFORE,
	AFTER,
	SIDE_COUNT
};

enum diff_view {
	BY_CAUSE,
	BY_REQUEST, /* in its place, for servers */
	BY_FUNCTION,
	BY_SYSCALL,
	BY_FILE,
	VIEW_COUNT
};

struct diff_row {
	const char *name; /* of a cause, its thread's */
	u64 ns[SIDE_COUNT];
	u64 count[SIDE_COUNT];	       /* of calls or samples */
	u64 noise_ns;		       /* a change up to this says nothing */
	const struct cause *cause;     /* the longest of those that the row stands for, or NULL */
	const struct service *service; /* of a percentile of requests */
	unsigned percent;
	bool with_callees;  /* of a function: it has the time of those that have no row that stands out */
	const char *caller; /* of a function: the one under which it changed most, or NULL */
};

struct diff_table {
	ARRAY(struct diff_row) rows; /* the largest change first */
	bool comparable;	     /* both recordings have the events for it */
	struct map row_by_key;	     /* until the rows are sorted */
};

struct diff_run {
	struct sink sink;
	struct diff *diff;
	struct report *report;
	const char *name; /* of the file, for output; the caller sets it */
	u64 elapsed_ns, sample_ns;
	ARRAY(u64) samples;	/* for each node of the diff's stacks */
	char comm[COMM_SZ + 1]; /* of the command, or "" */
};

struct diff {
	struct diff_run runs[SIDE_COUNT];
	struct diff_table tables[VIEW_COUNT];
	struct profile stacks; /* of both runs' samples, with no weights */
	u64 floor_ns;	       /* no smaller change is worth a word */
	u64 quiet_floor_ns;    /* a higher one if elapsed time has hardly changed, or else 0 */
	ARRAY(char *) notes;
	struct intern texts;
	struct buffer scratch;
};

/* Feed each run's sink, BEFORE first, conclude its report, and then call diff_compare(). */
struct diff *diff_new(const struct filter *scope);
void diff_compare(struct diff *diff);
void diff_free(struct diff *diff);

static inline u64 diff_distance(const u64 ns[SIDE_COUNT])
{
	return MAX(ns[BEFORE], ns[AFTER]) - MIN(ns[BEFORE], ns[AFTER]);
}

static inline bool diff_stands_out(const struct diff_row *row)
{
	return diff_distance(row->ns) > row->noise_ns;
}

static inline u64 diff_samples_at(const struct diff_run *run, u32 node)
{
	return node < run->samples.count ? run->samples.items[node] : 0;
}
