/*
 * Real-time priority for the calling thread, where it is allowed. A reader of a BPF map takes it: if that
 * were preempted in the kernel, classic programs would be skipped for every other task on its CPU.
 */
#pragma once

#include <sched.h>
#include <stdbool.h>

/* What the thread had before. */
struct priority {
	bool was_raised;
	int policy;
	struct sched_param parameters;
};

struct priority priority_raise(void);
void priority_restore(const struct priority *before);
