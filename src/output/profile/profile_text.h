/* A profile in words, and as tables for a terminal. */
#pragma once

#include "analyze/profile/ranking.h"

struct profile_view {
	struct ranking_request ranking;
	size_t limit; /* of the rows of each list */
	bool full_names;
};

/* "Time on a CPU" */
void profile_title(struct buffer *out, const struct profile *profile);
/* "1,204 samples at 99 Hz, 12.2 s in all; 2 cut stacks (0.2%)" */
void profile_describe(struct buffer *out, const struct profile *profile);
/* "12.2 s", "4.0 MiB" or "1,204". Adds nothing if the unit is not known. */
void phrase_weight(struct buffer *out, const struct profile *profile, u64 weight);
/* The heaviest functions or lines: of all, or of each thread or process. */
void profile_table(struct buffer *out, const struct profile *profile, const struct profile_view *view);
/* The callers and callees of the functions that have this name, or else hold it. Fails if there is none. */
int profile_neighbours(struct buffer *out, const struct profile *profile, const struct profile_view *view,
		       const char *name, struct error *err);
