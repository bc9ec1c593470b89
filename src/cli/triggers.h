/* What --trigger takes: SELECTOR for any such event, or SELECTOR>TIME for a span that lasts longer. */
#pragma once

#include "base/map.h"
#include "cli/live.h"
#include "model/event.h"
#include "model/selector.h"

struct trigger {
	const char *text;
	struct selection selection;
	bool timed;
	u64 longer_than_ns;
};

/* Starts out zeroed. */
struct triggers {
	ARRAY(struct trigger) list;
	struct map least_by_type; /* the shortest length that fires, plus 1 */
};

/* Refuses a trigger that no selected event could fire, or leaves that to the capture if it names a probe. */
int triggers_read(struct triggers *triggers, struct live *live, struct error *err);
bool triggers_fire(struct triggers *triggers, const struct event *event);
void triggers_free(struct triggers *triggers);
