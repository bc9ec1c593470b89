/* Picks syscalls by their outcome and by the files that they touch. Other events all pass. */
#pragma once

#include "model/sink.h"

enum {
	OUTCOME_SUCCESSFUL = 1,
	OUTCOME_FAILED = 2,
	OUTCOME_UNFINISHED = 4, /* it never returned */
	OUTCOME_ANY = 7,
};

struct call_filter {
	unsigned outcomes;
	ARRAY(char *) paths; /* if there are any, a call must take one of them, or a descriptor for one */
};

/* Owns `next`; `filter` must outlive the result. */
struct sink *call_filter_new(const struct call_filter *filter, struct sink *next);
