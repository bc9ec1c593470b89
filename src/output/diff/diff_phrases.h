/* The words of a diff, which the terminal and the page share. */
#pragma once

#include "analyze/diff/diff.h"

struct view_words {
	const char *id, *title;
	const char *noun;    /* for a row */
	const char *counted; /* "calls"; NULL if its rows have no counts */
};

extern const struct view_words view_words[VIEW_COUNT];

/* "+12.5 ms" */
void phrase_change(struct buffer *out, const u64 ns[SIDE_COUNT]);
/* "Elapsed time went from 1.200 s to 1.530 s: +330.0 ms (+27.5%)" */
void phrase_elapsed(struct buffer *out, const struct diff *diff);
/* "old.ktape: make -j4" */
void phrase_run(struct buffer *out, const struct diff_run *run, size_t limit);
/* What the row is about, in about `limit` bytes; 0 is no limit. */
void phrase_diff_row(struct buffer *out, const struct diff_row *row, size_t limit);
/* Says what has become of the changes that are within noise. */
void phrase_noise(struct buffer *out, bool is_shown);
