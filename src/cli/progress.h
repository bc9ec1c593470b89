/* A progress line on standard error, if that is a terminal. Starts out zeroed. */
#pragma once

#include "base/base.h"

/* Events between calls of progress_show(), which reads the clock. */
#define PROGRESS_STEP 4096

struct progress {
	bool wanted, drawn, gave_way;
	u64 start_ns, due_ns;
};

/* `prints` says that the work writes to standard output as it goes. */
void progress_start(struct progress *progress, bool prints);
/* Draws the line if it is due. With no `total` it shows only the time so far. */
void progress_show(struct progress *progress, const char *doing, u64 done, u64 total);
/* Call before anything else is written to the terminal, and at the end. */
void progress_clear(struct progress *progress);

/* Clears the line, and keeps it away for as long as these calls keep coming. */
static inline void progress_give_way(struct progress *progress)
{
	progress->gave_way = true;
	if (progress->drawn)
		progress_clear(progress);
}
