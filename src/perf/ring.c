#include "perf/ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

int perf_ring_map(struct perf_ring *ring, int fd, size_t data_sz)
{
	void *page = mmap(NULL, getpagesize() + data_sz, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		return errno;
	perf_ring_unmap(ring);
	ring->page = page;
	ring->data_sz = data_sz;
	return 0;
}

void perf_ring_unmap(struct perf_ring *ring)
{
	if (ring->page)
		munmap(ring->page, getpagesize() + ring->data_sz);
	buffer_free(&ring->wrapped);
	*ring = (struct perf_ring){ 0 };
}

size_t perf_ring_drain(struct perf_ring *ring, perf_record_fn *take, void *owner)
{
	if (!ring->page)
		return 0;
	const char *data = (const char *)ring->page + getpagesize();
	u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	u64 start = ring->page->data_tail;

	for (u64 tail = start; tail < head;) {
		size_t at = tail & (ring->data_sz - 1), room = ring->data_sz - at;
		const struct perf_event_header *record = (const void *)(data + at);

		tail += record->size;
		if (record->size > room) {
			ring->wrapped.size = 0;
			buffer_add(&ring->wrapped, record, room);
			buffer_add(&ring->wrapped, data, record->size - room);
			record = (const void *)ring->wrapped.data;
		}
		take(owner, record);
	}
	__atomic_store_n(&ring->page->data_tail, head, __ATOMIC_RELEASE);
	return head - start;
}

size_t perf_ring_ready_sz(const struct perf_ring *ring)
{
	return ring->page ? __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) - ring->page->data_tail
			  : 0;
}

void perf_ring_move(struct perf_ring *ring, char *to, size_t size)
{
	const char *data = (const char *)ring->page + getpagesize();
	u64 tail = ring->page->data_tail;
	size_t at = tail & (ring->data_sz - 1), first_sz = MIN(size, ring->data_sz - at);

	memcpy(to, data + at, first_sz);
	memcpy(to + first_sz, data, size - first_sz);
	__atomic_store_n(&ring->page->data_tail, tail + size, __ATOMIC_RELEASE);
}
