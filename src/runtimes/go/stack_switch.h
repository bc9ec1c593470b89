/* Follows a Go thread from its own stack to its goroutine's, and back. */
#pragma once

#include "runtimes/common/walk_reader.h"
#include "runtimes/go/layout.h"
#include "unwind/frame_walk.h"

/* The state of one unwinding. */
struct go_switches {
	struct go_stacks stacks;
	bool has_left_goroutine; /* the scheduler has put it aside, and may have taken another */
};

void go_switches_begin(struct go_switches *switches, const struct walk_reader *walk);
/* As that of a struct walk_guide. */
enum walk_result go_switches_step(struct go_switches *switches, struct frame_walk *walk,
				  const struct mapping *mapping);
