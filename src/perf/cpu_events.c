#include "perf/cpu_events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "perf/event.h"

/* Returns an errno, or 0. */
static int open_on(struct cpu_events *events, u32 cpu)
{
	struct hotplug_watch hotplug = hotplug_watch(cpu);
	int fd = perf_event_open(&events->attr, -1, (int)cpu, 0);
	int error = fd < 0 ? errno : events->prepare(events->owner, cpu, fd);

	if (error && fd >= 0)
		close(fd);
	events->events[cpu] = (struct cpu_event){ .fd = error ? -1 : fd, .hotplug = hotplug };
	return error;
}

int cpu_events_open(struct cpu_events *events, const char *what, struct error *err)
{
	u32 count = hotplug_cpu_count();

	events->attr.size = sizeof(events->attr);
	events->events = memory_new(count, sizeof(*events->events));
	while (events->count < count) {
		int error = open_on(events, events->count++);

		if (error && error != ENODEV)
			return error_set(err, "cannot open the perf events for %s: %s; %s", what,
					 strerror(error),
					 error == EMFILE ? "raise the limit with ulimit -n"
							 : "run ktape as the machine's root, where "
							   "perf_event_open is allowed");
	}
	return 0;
}

bool cpu_events_reopen(struct cpu_events *events)
{
	bool any = false;

	for (u32 cpu = 0; cpu < events->count; cpu++) {
		struct cpu_event *event = &events->events[cpu];

		if (!hotplug_came_online(&event->hotplug, event->fd >= 0))
			continue;
		if (event->fd >= 0)
			close(event->fd);
		any |= !open_on(events, cpu);
	}
	return any;
}

void cpu_events_close(struct cpu_events *events)
{
	for (u32 cpu = 0; cpu < events->count; cpu++)
		if (events->events[cpu].fd >= 0)
			close(events->events[cpu].fd);
	free(events->events);
	events->events = NULL;
	events->count = 0;
}
