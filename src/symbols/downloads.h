/*
 * Debug files from the servers in $DEBUGINFOD_URLS, through libdebuginfod. Without that variable nothing is
 * loaded or started. One thread of its own serves the whole process, as that variable does.
 */
#pragma once

#include "base/error.h"
#include "symbols/image.h"

enum patience {
	WAIT_BRIEFLY, /* while a trace runs: all such waits together are short, and the download goes on */
	WAIT_FULLY,   /* up to the time limit, or a signal */
};

/* `say` is given lines about progress and failure, from any thread. */
void downloads_report_to(void (*say)(const char *format, ...));
bool downloads_are_on(void);
/* Whether libdebuginfod is there. */
int downloads_examine(struct error *err);
/*
 * NULL if there is none, or with `*is_pending` if there is none yet: ask again later. `name` is the
 * program's, for messages.
 */
struct image *downloads_get(const char *build_id, const char *name, enum patience patience, bool *is_pending);
/* Ends the thread. */
void downloads_stop(void);
