/* Passes on only the events that were asked for. Losses and notes always pass. */
#pragma once

#include "base/map.h"
#include "model/query/matcher.h"
#include "model/selector.h"
#include "model/sink.h"

/* Zero in any member lets everything through. */
struct filter {
	struct selection *selection;
	const struct map *pids, *tids; /* sets; an event passes if its task is in either */
	bool with_peers; /* and so does a switch to such a task, or its wake-up: thread states need those */
	u64 from_ns, to_ns; /* since the start of the trace; an event passes if it overlaps them */
	struct matcher *where;
};

/* A filter at work on one stream. Set the first two members, and zero the rest. */
struct filter_run {
	struct filter filter;
	u64 start_ns;
	struct map verdicts; /* of the selection, by type */
};

bool filter_passes(struct filter_run *run, const struct event *event);
void filter_run_free(struct filter_run *run);
/* The same as a stage. Owns `next`, and is `next` itself if there is nothing to filter. */
struct sink *filter_new(const struct filter *filter, struct sink *next);
/* Whether `pids` and `tids` let this task through. */
bool filter_wants_task(const struct filter *filter, s32 pid, s32 tid);
/* selection_wants(), at the cost of one look-up. `verdicts` starts out zeroed, and keeps the answers. */
bool filter_selects(struct selection *selection, struct map *verdicts, const struct event_type *type);
