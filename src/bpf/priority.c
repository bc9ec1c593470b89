#include "bpf/priority.h"

struct priority priority_raise(void)
{
	struct priority before = { .policy = sched_getscheduler(0) };
	struct sched_param lowest = { .sched_priority = 1 };

	sched_getparam(0, &before.parameters);
	before.was_raised = before.parameters.sched_priority || !sched_setscheduler(0, SCHED_FIFO, &lowest);
	return before;
}

void priority_restore(const struct priority *before)
{
	if (before->was_raised)
		sched_setscheduler(0, before->policy, &before->parameters);
}
