/* The traced processes, each below the one that started it. */
#pragma once

#include "analyze/report/report.h"

struct process {
	const struct timeline_thread *leader; /* its main thread, or else the first that was seen */
	u64 from_ns, to_ns, running_ns;
	u32 thread_count, depth;
	bool ended;

	struct process *parent, *first_child, *next_sibling;
	bool chosen;
};

struct process_tree {
	ARRAY(const struct process *) rows; /* parents before their children */
	size_t count;			    /* with those that were left out */
	struct process *all;
};

/* Chooses `limit` processes, the longest-lived first, each with its ancestors. */
void process_tree_build(struct process_tree *tree, const struct report *report, size_t limit);
void process_tree_free(struct process_tree *tree);
