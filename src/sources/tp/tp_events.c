#include "sources/tp/tp_events.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t mapped_size(const struct tp_events *events)
{
	return (size_t)getpagesize() + events->ring_sz;
}

static int open_event(const struct tp_events *events, const struct perf_event_attr *attr, int pid,
		      unsigned long flags)
{
	return (int)syscall(SYS_perf_event_open, attr, pid, events->cpu, -1, flags | PERF_FLAG_FD_CLOEXEC);
}

/* The first event makes the ring. Returns an errno, or 0. */
static int connect_to_ring(struct tp_events *events, int fd)
{
	if (events->ring)
		return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, events->ring_fd) ? errno : 0;
	void *ring = mmap(NULL, mapped_size(events), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	events->ring = ring == MAP_FAILED ? NULL : ring;
	events->ring_fd = fd;
	return events->ring ? 0 : errno;
}

int tp_events_add(struct tp_events *events, const struct perf_event_attr *attr, int pid, unsigned long flags)
{
	int fd = open_event(events, attr, pid, flags);

	if (fd < 0)
		return errno;
	array_push(&events->fds, fd);
	return connect_to_ring(events, fd);
}

int tp_events_add_fence(struct tp_events *events, struct perf_event_attr attr, int pid)
{
	attr.disabled = true;
	attr.enable_on_exec = false;
	int fd = open_event(events, &attr, pid, 0);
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

void tp_events_drain(struct tp_events *events,
		     void (*take)(void *owner, const struct perf_event_header *record), void *owner)
{
	if (!events->ring)
		return;
	const char *data = (const char *)events->ring + events->ring->data_offset;
	u64 head = __atomic_load_n(&events->ring->data_head, __ATOMIC_ACQUIRE);

	for (u64 tail = events->ring->data_tail; tail < head;) {
		size_t at = tail & (events->ring_sz - 1), room = events->ring_sz - at;
		const struct perf_event_header *record = (const void *)(data + at);

		tail += record->size;
		if (record->size > room) {
			events->wrapped.size = 0;
			buffer_add(&events->wrapped, record, room);
			buffer_add(&events->wrapped, data, record->size - room);
			record = (const void *)events->wrapped.data;
		}
		take(owner, record);
	}
	__atomic_store_n(&events->ring->data_tail, head, __ATOMIC_RELEASE);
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
	if (events->ring)
		munmap(events->ring, mapped_size(events));
	for (size_t i = 0; i < events->fds.count; i++)
		close(events->fds.items[i]);
	for (size_t i = 0; i < events->fence_fds.count; i++)
		close(events->fence_fds.items[i]);
	free(events->fds.items);
	free(events->fence_fds.items);
	map_free(&events->fence_ids, NULL);
	buffer_free(&events->wrapped);
	*events = (struct tp_events){ events->cpu, events->ring_sz };
}
