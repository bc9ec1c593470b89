/* One perf event on each CPU, kept open while CPUs come and go. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "perf/hotplug.h"

struct cpu_event {
	int fd; /* -1 while the CPU is offline */
	struct hotplug_watch hotplug;
};

struct cpu_events {
	struct perf_event_attr attr;
	/* Gets each newly opened event ready. Returns an errno, or 0. */
	int (*prepare)(void *owner, u32 cpu, int fd);
	void *owner;
	/* The rest starts out zeroed. */
	struct cpu_event *events;
	u32 count;
};

/* `what` is a noun for messages. */
int cpu_events_open(struct cpu_events *events, const char *what, struct error *err);
/* An event dies with its CPU. Opens those of CPUs that have come online; returns whether there was one. */
bool cpu_events_reopen(struct cpu_events *events);
void cpu_events_close(struct cpu_events *events);
