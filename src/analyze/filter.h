/* Passes on only the events that were asked for. Losses and notes always pass. */
#pragma once

#include "base/map.h"
#include "model/selector.h"
#include "model/sink.h"

/* Zero in any member lets everything through. */
struct filter {
	struct selection *selection;
	s32 pid, tid;
	u64 from_ns, to_ns; /* since the start of the trace; an event passes if it overlaps them */
	u64 longer_than_ns;
	bool only_failed;
};

/* Owns `next`, and is `next` itself if there is nothing to filter. */
struct sink *filter_new(const struct filter *filter, struct sink *next);
/* selection_wants(), at the cost of one look-up. `verdicts` starts out zeroed, and keeps the answers. */
bool filter_selects(struct selection *selection, struct map *verdicts, const struct event_type *type);
