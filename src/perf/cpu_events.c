#include "perf/cpu_events.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns an errno, or 0. */
static int open_on(struct cpu_events *events, u32 cpu)
{
	int fd = (int)syscall(SYS_perf_event_open, &events->attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	int error = fd < 0 ? errno : events->prepare(events->owner, cpu, fd);

	if (error && fd >= 0)
		close(fd);
	events->events[cpu] = (struct cpu_event){ error ? -1 : fd };
	return error;
}

int cpu_events_open(struct cpu_events *events, const char *what, struct error *err)
{
	u32 count = (u32)MAX(libbpf_num_possible_cpus(), 1);

	events->attr.size = sizeof(events->attr);
	events->attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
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

bool cpu_events_revive(struct cpu_events *events)
{
	bool any = false;

	for (u32 cpu = 0; cpu < events->count; cpu++) {
		struct cpu_event *event = &events->events[cpu];
		u64 counts[2]; /* the event's own, and its time */

		if (event->fd >= 0 && read(event->fd, counts, sizeof(counts)) == sizeof(counts) &&
		    counts[1] > event->enabled_ns) {
			event->enabled_ns = counts[1];
			continue;
		}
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
