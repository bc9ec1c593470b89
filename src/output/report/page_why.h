/* An explanation in the words that the page shows: WhyData of page/web/types.d.ts. */
#pragma once

#include "analyze/report/report.h"

/* Adds one JSON object, with at most `limit` threads that were blocked to the end. */
void page_add_why(struct buffer *out, const struct report *report, size_t limit);
/* Adds an array with each subject's PathData. */
void page_add_paths(struct buffer *out, const struct why *why);
