/* What a live capture can tell of the event that it is handing over, beyond what the event holds. */
#pragma once

#include "model/event.h"

/* In both, a string is NULL where it is not known, and lasts until the next question. */
struct task_origin {
	const char *executable, *container_id;
};

struct file_origin {
	const char *gnu;     /* the build id */
	const char *htlhash; /* OpenTelemetry's hash of a file's head, tail and length */
	/* The segment that holds the frame: its addresses as linked, and its offset. All 0 if not known. */
	u64 start, end, offset;
};

/* An implementation starts with this structure. Ask only about an event that has a stack. */
struct origins {
	struct task_origin (*of_task)(struct origins *origins, const struct event *event);
	struct file_origin (*of_file)(struct origins *origins, const struct event *event,
				      const struct frame *frame);
};
