/* Keeps `spaces` true to the traced processes, as of the event that the merge is handing over. */
#pragma once

#include "capture/source.h"
#include "runtimes/tracker.h"
#include "unwind/address_spaces.h"

/*
 * `spaces` and `runtimes` stay the caller's. The thread that this starts never touches the first, and calls
 * only runtime_tracker_foresee() on the second.
 */
struct mappings *mappings_new(struct capture *capture, struct address_spaces *spaces,
			      struct runtime_tracker *runtimes);
void mappings_free(struct mappings *mappings);
int mappings_start(struct mappings *mappings, struct error *err);
void mappings_poll(struct mappings *mappings, u64 now_ns);
/*
 * For a process of which nothing is known, such as one that was moved into the cgroup. It helps later events.
 */
void mappings_adopt(struct mappings *mappings, s32 pid);
