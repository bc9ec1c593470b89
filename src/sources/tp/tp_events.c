#include "sources/tp/tp_events.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "perf/event.h"

#define WAKE_AT_SHARE 4 /* of a ring */

/* The first event makes the ring. Returns an errno, or 0. */
static int connect_to_ring(struct tp_events *events, int fd)
{
	if (events->ring.page)
		return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, events->ring_fd) ? errno : 0;
	events->ring_fd = fd;
	return perf_ring_map(&events->ring, fd, events->ring_sz);
}

static int open_event(const struct tp_events *events, struct perf_event_attr attr, int pid,
		      unsigned long flags)
{
	attr.watermark = true;
	attr.wakeup_watermark = (u32)(events->ring_sz / WAKE_AT_SHARE);
	return perf_event_open(&attr, pid, (int)events->cpu, flags);
}

int tp_events_add(struct tp_events *events, const struct perf_event_attr *attr, int pid, unsigned long flags)
{
	int fd = open_event(events, *attr, pid, flags);

	if (fd < 0)
		return errno;
	array_push(&events->fds, fd);
	return connect_to_ring(events, fd);
}

int tp_events_add_fence(struct tp_events *events, struct perf_event_attr attr, int pid)
{
	attr.disabled = true;
	attr.enable_on_exec = false;
	int fd = open_event(events, attr, pid, 0);
	u64 id = 0;

	if (fd < 0)
		return errno;
	array_push(&events->fence_fds, fd);
	ioctl(fd, PERF_EVENT_IOC_ID, &id);
	map_put_number(&events->fence_ids, id, true);
	return connect_to_ring(events, fd);
}

void tp_events_switch(struct tp_events *events, unsigned long request)
{
	for (size_t i = 0; i < events->fds.count; i++)
		ioctl(events->fds.items[i], request, 0);
}

u64 tp_events_lost(const struct tp_events *events)
{
	u64 lost = 0, counts[2];

	for (size_t i = 0; i < events->fds.count; i++)
		if (read(events->fds.items[i], counts, sizeof(counts)) == sizeof(counts))
			lost += counts[1];
	return lost;
}

void tp_events_close(struct tp_events *events)
{
	perf_ring_unmap(&events->ring);
	for (size_t i = 0; i < events->fds.count; i++)
		close(events->fds.items[i]);
	for (size_t i = 0; i < events->fence_fds.count; i++)
		close(events->fence_fds.items[i]);
	free(events->fds.items);
	free(events->fence_fds.items);
	map_free(&events->fence_ids, NULL);
	*events = (struct tp_events){ .cpu = events->cpu, .ring_sz = events->ring_sz };
}
