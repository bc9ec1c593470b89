/* What to ask of perf_event_open for a target. */
#pragma once

#include "capture/source.h"
#include "sources/pt/config.h"

#define PT_SAMPLE_TYPE (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

struct pt_scope {
	struct perf_event_attr trace, tracking;
	int pid; /* as perf_event_open takes them */
	unsigned long flags;
	size_t trace_sz; /* a power of two of pages */
	bool overwrite;
	bool named_only; /* whole CPUs are traced, but only the target is to be decoded */
};

void pt_scope_choose(struct pt_scope *scope, const struct capture *capture, const struct pt_choice *choice);
