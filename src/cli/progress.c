#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

#define QUIET_NS (500 * NS_PER_MS)
#define REDRAW_NS (100 * NS_PER_MS)
#define ERASE_LINE "\r\033[K"

void progress_start(struct progress *progress, bool prints)
{
	const char *terminal = getenv("TERM");
	struct stat out;
	/* The far end of a pipe, such as less or grep, may write to the terminal at any time. */
	bool piped =
		prints && !fstat(STDOUT_FILENO, &out) && (S_ISFIFO(out.st_mode) || S_ISSOCK(out.st_mode));

	progress->wanted = isatty(STDERR_FILENO) && !piped && !(terminal && !strcmp(terminal, "dumb"));
	progress->start_ns = clock_ns(CLOCK_MONOTONIC);
	progress->due_ns = progress->start_ns + QUIET_NS;
}

static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

void progress_show(struct progress *progress, const char *doing, u64 done, u64 total)
{
	if (!progress->wanted)
		return;
	u64 now_ns = clock_ns(CLOCK_MONOTONIC), seconds = (now_ns - progress->start_ns) / NS_PER_S;

	if (progress->gave_way)
		progress->due_ns = now_ns + QUIET_NS;
	progress->gave_way = false;
	if (now_ns < progress->due_ns)
		return;
	progress->due_ns = now_ns + REDRAW_NS;
	if (in_background())
		return;
	progress->drawn = true;
	if (total)
		(void)fprintf(stderr, ERASE_LINE "ktape: %s, %.0f%% after %" PRIu64 " s", doing,
			      100.0 * (double)MIN(done, total) / (double)total, seconds);
	else
		(void)fprintf(stderr, ERASE_LINE "ktape: %s for %" PRIu64 " s", doing, seconds);
}

void progress_clear(struct progress *progress)
{
	if (progress->drawn)
		(void)fputs(ERASE_LINE, stderr);
	progress->drawn = false;
}
