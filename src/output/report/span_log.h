/*
 * Keeps events for the page, in bounded memory. Past its limit it keeps only the longest, and folds the
 * others into summaries: one for each thread, name, object, stack and errno in each stretch of time.
 */
#pragma once

#include "base/intern.h"

struct logged_span {
	u64 ts, dur; /* a summary's reach from its first start to its last end */
	u64 bytes;   /* that it read or wrote */
	u32 thread, name, stack, error;
	u32 object, target;  /* the second is the destination of a copy */
	u32 text;	     /* its arguments, among the log's texts, plus 1 */
	u32 flags;	     /* EVENT_UNFINISHED and EVENT_BEGAN_EARLIER */
	u64 count, total_ns; /* of a summary; 0 otherwise */
};

/* Set `limit`, and zero the rest. */
struct span_log {
	size_t limit;
	ARRAY(struct logged_span) spans, summaries;
	struct intern texts;
	u64 least_ns; /* shorter events are folded */
	u64 folded_count;
	u32 stretch_bits;     /* a stretch is 2 to this many nanoseconds */
	bool objects_dropped; /* summaries have none, since there were too many */
	u64 first_ns, last_ns;
	struct map summary_by_key;
};

static inline bool span_log_keeps(const struct span_log *log, u64 dur)
{
	return dur >= log->least_ns;
}

/* `text` may be NULL. */
void span_log_add(struct span_log *log, struct logged_span span, const struct buffer *text);
/* Puts the summaries among the spans, sorts by thread and time, and leaves one of each unfinished span. */
void span_log_finish(struct span_log *log);
/* For a finished log that has proved too large: halves its limit, and folds half of its spans. */
void span_log_halve(struct span_log *log);
void span_log_free(struct span_log *log);
