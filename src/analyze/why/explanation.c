#include "analyze/why/explanation.h"

#include <stdlib.h>

const char *const cause_kind_names[] = { "running", "cpu",     "timer",	     "disk", "network", "interrupt",
					 "outside", "stopped", "unfinished", "lost", "unknown" };

/* A cause with one thread and one object. */
void explanation_free(struct explanation *explanation)
{
	free(explanation->causes.items);
	arena_free(&explanation->arena);
}

size_t cause_chain(const struct cause *cause, const struct link *links[CHAIN_MAX])
{
	for (const struct link *link = cause->waiter; link; link = link->waiter)
		links[link->depth - 1] = link;
	return cause->waiter ? cause->waiter->depth : 0;
}
