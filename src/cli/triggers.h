/* What --trigger takes: an expression; SELECTOR for any such event; or SELECTOR>TIME for a longer span. */
#pragma once

#include "base/map.h"
#include "cli/live.h"
#include "model/event.h"
#include "model/selector.h"

struct trigger {
	const char *text;
	struct selection selection; /* empty for an expression */
	struct map verdicts;	    /* of that, by type */
	struct where where;
};

/* Starts out zeroed. */
struct triggers {
	ARRAY(struct trigger) list;
};

/* Refuses a trigger that no selected event could fire, or leaves that to the capture if it names a probe. */
int triggers_read(struct triggers *triggers, struct live *live, struct error *err);
bool triggers_fire(struct triggers *triggers, const struct event *event);
void triggers_free(struct triggers *triggers);
