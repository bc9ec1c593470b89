/* Tells a filter or count where probe.bpf.c has each probe's values. */
#pragma once

#include "capture/queries.h"
#include "probe/plan.h"

/* Gives the plan's sites their queries. With `exits_are_exact`, a return has its entry's stack pointer. */
void probe_query_plan(struct queries *queries, struct probe_plan *plan, struct query_object object,
		      bool exits_are_exact);
