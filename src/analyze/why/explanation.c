#include "analyze/why/explanation.h"

#include <stdlib.h>

#include "base/sort.h"

const char *const cause_kind_names[] = {
	[CAUSE_RUNNING] = "running", [CAUSE_CPU] = "cpu",	  [CAUSE_TIMER] = "timer",
	[CAUSE_DISK] = "disk",	     [CAUSE_NETWORK] = "network", [CAUSE_INTERRUPT] = "interrupt",
	[CAUSE_OUTSIDE] = "outside", [CAUSE_STOPPED] = "stopped", [CAUSE_UNFINISHED] = "unfinished",
	[CAUSE_LOST] = "lost",	     [CAUSE_UNKNOWN] = "unknown", [CAUSE_BUSY] = "busy",
	[CAUSE_UNCLEAR] = "unclear",
};
const char *const request_queue_names[] = {
	[QUEUE_SOCKET] = "socket",
	[QUEUE_ACCEPT] = "accept",
};

enum stack_label cause_label(const struct cause *cause)
{
	enum stack_label label = cause->step.label;

	for (const struct link *link = cause->waiter; link; link = link->waiter)
		label = MAX(label, link->step.label);
	return label;
}

static u64 excess_ns(const struct cause *cause)
{
	return cause->ns - MIN(cause->ns, cause->median_ns);
}

static int by_excess(const void *first, const void *second)
{
	const struct cause *a = first, *b = second;
	int order = descending(excess_ns(a), excess_ns(b)) ?: descending(a->ns, b->ns);

	return order ?: ascending(a->kind, b->kind) ?: strcmp(a->step.actor->comm, b->step.actor->comm);
}

void explanation_sort(struct explanation *explanation)
{
	size_t *indexes = memory_new(explanation->causes.count + 1, sizeof(*indexes));

	for (size_t i = 0; i < explanation->causes.count; i++)
		explanation->causes.items[i].index = i;
	array_sort(&explanation->causes, by_excess);
	for (size_t i = 0; i < explanation->causes.count; i++)
		indexes[explanation->causes.items[i].index] = i;
	for (size_t i = 0; i < explanation->path.count; i++)
		explanation->path.items[i].cause = indexes[explanation->path.items[i].cause];
	free(indexes);
}

void explanation_free(struct explanation *explanation)
{
	free(explanation->causes.items);
	free(explanation->path.items);
	arena_free(&explanation->arena);
}

size_t cause_chain(const struct cause *cause, const struct link *links[CHAIN_MAX])
{
	for (const struct link *link = cause->waiter; link; link = link->waiter)
		links[link->depth - 1] = link;
	return cause->waiter ? cause->waiter->depth : 0;
}
