/* A report as tables of text, which the terminal and the page lay out each in its own way. */
#pragma once

#include "analyze/report/report.h"

#define TABLE_COLUMNS_MAX 8
#define PAGE_FRAMES_SHOWN 12 /* of a stack in a table */

struct table_row {
	const char *cells[TABLE_COLUMNS_MAX]; /* the first names the row; the others are figures */
	u64 values[TABLE_COLUMNS_MAX];	      /* by which the figures sort */
	const struct timeline_thread *thread; /* that it is about, or NULL */
	u32 depth;			      /* in a tree */
	/* What the page draws beside the figures; either may be NULL. */
	const struct histogram *times;
	const u64 *state_ns;
};

struct report_table {
	const char *id, *title;
	const char *heads[TABLE_COLUMNS_MAX + 1]; /* up to a NULL */
	ARRAY(struct table_row) rows;
	size_t omitted;
	bool wraps;	     /* its names are sentences or stacks, which a terminal shows whole */
	const char *absence; /* why it has no rows; if NULL, an empty table is not worth a word */
};

struct report_tables {
	ARRAY(struct report_table) tables;
	ARRAY(struct histogram *) histograms; /* that are its own */
	struct arena arena;
};

/* At most `limit` rows each, and `frames` frames of a stack. */
void report_tables_build(struct report_tables *out, const struct report *report, size_t limit, u32 frames);
void report_tables_free(struct report_tables *tables);
/* "158 events of 4 threads in 302.1 ms, on Linux 6.12.0" */
void phrase_report_totals(struct buffer *out, const struct report *report);
/* "This recording is cut: ..." */
void phrase_report_cut(struct buffer *out, const struct report *report);

void report_text_add(struct buffer *out, const struct report *report, size_t limit, bool colour);
