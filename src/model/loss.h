/* Events that happened but are not in the stream: the event that stands in their place, and their totals. */
#pragma once

#include "base/buffer.h"
#include "model/event.h"

enum loss_cause {
	LOSS_UNEXPLAINED, /* as in a recording of version 1 */
	LOSS_BUFFER_FULL,
	LOSS_TABLE_FULL,
	LOSS_PROGRAM_SKIPPED,
	LOSS_CPU_HOTPLUG,
	LOSS_THROTTLED,
	LOSS_UNREADABLE,
	LOSS_DAMAGED,
	LOSS_INTERRUPTED,
	LOSS_CAUSE_COUNT
};

#define LOST_UNCOUNTED UINT64_MAX

struct lost {
	const char *source; /* a group, or the kind of record */
	enum loss_cause cause;
	u64 count; /* or LOST_UNCOUNTED */
	u64 first_ns, last_ns;
};

/* The event points to `args`. */
struct event loss_event(const struct lost *lost, struct value args[LOST_FIELD_COUNT]);
enum loss_cause loss_cause_of(const struct event *event);
/* Such as "a buffer was full"; NULL if it is unexplained. */
const char *loss_cause_text(enum loss_cause cause);

struct source_loss {
	char *source;
	u64 count;
	bool uncounted;
};

/* Starts out zeroed. */
struct loss_totals {
	ARRAY(struct source_loss) by_cause[LOSS_CAUSE_COUNT];
};

void loss_totals_add(struct loss_totals *totals, const struct event *event);
/* Adds a line, without its end, on what was lost by that cause. False if nothing was. */
bool loss_totals_describe(const struct loss_totals *totals, enum loss_cause cause, struct buffer *out);
void loss_totals_free(struct loss_totals *totals);
