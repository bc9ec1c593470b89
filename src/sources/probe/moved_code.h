/*
 * Programs that copy their own code, as to huge pages. The kernel puts no probe into the copy; and it takes a
 * breakpoint that was copied along for the program's own, which SIGTRAP then ends.
 */
#pragma once

#include "capture/source.h"
#include "probe/plan.h"

/* Set the first two, and zero the rest. */
struct moved_code {
	struct capture *capture;
	const struct probe_plan *plan;
	u64 next_look_ns;
	struct map told; /* pids */
};

/* Fails if the command is known to copy code that has probes. */
int moved_code_check_command(const struct moved_code *moved, struct error *err);
/* Now and then, while programs start: looks for copies, takes the breakpoints out of them, and says so. */
void moved_code_poll(struct moved_code *moved, u64 now_ns);
/* Takes a record of PROBE_TRAPPED, and says so if one of the probes is to blame. */
void moved_code_explain(struct moved_code *moved, const struct probe_record *record);
void moved_code_release(struct moved_code *moved);
