/* A profile in words, and as a table of its hottest functions. */
#pragma once

#include "analyze/profile/profile.h"

/* "1,204 samples at 99 Hz, 12.2 s in all; 2 cut stacks (0.2%)" */
void profile_describe(struct buffer *out, const struct profile *profile);
/* At most `limit` rows, by the functions' own time or else by their total. */
void profile_table(struct buffer *out, const struct profile *profile, size_t limit, bool by_total);
