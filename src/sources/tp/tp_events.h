/* The perf events of tracepoints on one CPU, and the ring that they all write to. */
#pragma once

#include <linux/perf_event.h>

#include "base/buffer.h"
#include "base/map.h"
#include "perf/ring.h"

/* Set `cpu` and `ring_sz`, a power of two, and zero the rest. */
struct tp_events {
	u32 cpu;
	size_t ring_sz;
	ARRAY(int) fds, fence_fds;
	struct map fence_ids;
	struct perf_ring ring;
	int ring_fd;
};

/* `pid` and `flags` are perf_event_open's. Returns an errno, or 0. */
int tp_events_add(struct tp_events *events, const struct perf_event_attr *attr, int pid, unsigned long flags);
/*
 * The same for an event that stays disabled. Some tracepoints are about another task than the one that runs,
 * and many kernels hand these to that task's events too, enabled or not. With a fence added before and after
 * such an event, the copy comes between two samples of the fences.
 */
int tp_events_add_fence(struct tp_events *events, struct perf_event_attr attr, int pid);
/* PERF_EVENT_IOC_ENABLE or PERF_EVENT_IOC_DISABLE */
void tp_events_switch(struct tp_events *events, unsigned long request);
/* All that they have lost, even what no record has told of yet. They must have PERF_FORMAT_LOST alone. */
u64 tp_events_lost(const struct tp_events *events);
/* Others may be added afterwards. */
void tp_events_close(struct tp_events *events);
