/* Numbered files beside a recording: trace.1.ktape, trace.2.ktape and so on for trace.ktape. */
#pragma once

#include "base/base.h"

/* Set `path` and `keep`, and zero the rest. */
struct series {
	const char *path;
	u64 keep;	 /* of those that this run makes */
	u64 first, next; /* the numbers of those that are left */
};

/* The name for the next file. Its number is above any that an earlier run has left. Free it. */
char *series_next(struct series *series);
/* Once that file is there: removes the oldest, if there are more than `keep`. */
void series_add(struct series *series);
