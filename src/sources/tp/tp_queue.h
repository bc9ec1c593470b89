/* Sorts the records of one CPU's two rings into the merge, and counts what those rings have lost. */
#pragma once

#include "capture/perf_channel.h"
#include "sources/tp/tp_events.h"
#include "sources/tp/tp_samples.h"

/* Set `samples` and the two sets of events, and zero the rest. */
struct tp_queue {
	struct tp_samples *samples;
	struct tp_events events;
	/* Forks, exits and new names, apart because a ring has only one count of losses. */
	struct tp_events names;
	struct perf_channel event_channel, name_channel;
	struct feed *event_feed, *name_feed;
	/* Counts of lost samples. */
	u64 announced; /* by records */
	u64 of_closed; /* by events that are no longer open */
	u64 reported;
	u64 last_ns, named_ns; /* of each ring's latest record */
	bool is_fenced;	       /* the next sample is a copy */
};

/* Once the events are open. */
void tp_queue_start(struct tp_queue *queue);
/* Has the drain woken as these rings fill up. Call it again for new ones. */
void tp_queue_watch(struct tp_queue *queue);
/* A loss gets its record only with the next sample that fits, so ask the events before closing them. */
void tp_queue_report_last_losses(struct tp_queue *queue, u64 now_ns);
