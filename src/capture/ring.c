#include "capture/ring.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct ring *ring_new(int map_fd, size_t size, size_t record_sz, struct error *err)
{
	size_t page_sz = (size_t)getpagesize();
	struct ring *ring = NEW(struct ring);

	/* The kernel offers the data twice over, so that no record wraps. One record's worth will do. */
	ring->size = size;
	ring->mapped_sz = page_sz + size + MIN(size, roundup(record_sz + BPF_RINGBUF_HDR_SZ, page_sz));
	ring->consumer = mmap(NULL, page_sz, PROT_READ | PROT_WRITE, MAP_SHARED, map_fd, 0);
	ring->producer = mmap(NULL, ring->mapped_sz, PROT_READ, MAP_SHARED, map_fd, (off_t)page_sz);
	if (ring->consumer == MAP_FAILED || ring->producer == MAP_FAILED) {
		error_fill(err, ERROR_FAILURE,
			   "cannot map a ring of %zu bytes: %s; give a smaller --buffer-size", size,
			   strerror(errno));
		ring_free(ring);
		return NULL;
	}
	ring->data = (const char *)ring->producer + page_sz;
	return ring;
}

void ring_free(struct ring *ring)
{
	if (!ring)
		return;
	if (ring->consumer != MAP_FAILED)
		munmap(ring->consumer, (size_t)getpagesize());
	if (ring->producer != MAP_FAILED)
		munmap((void *)ring->producer, ring->mapped_sz);
	free(ring);
}

u64 ring_whole_until(struct ring *ring, u64 horizon_ns)
{
	if (ring->scanned >= ring->awaited_end) {
		ring->whole_ns = ring->awaited_ns;
		ring->awaited_end = ring->end;
		ring->awaited_ns = horizon_ns;
	}
	if (ring->scanned >= ring->end)
		ring->whole_ns = horizon_ns;
	return ring->whole_ns;
}

void ring_release(struct ring *ring, u32 position)
{
	__atomic_store_n(ring->consumer, ring->scanned - (u32)((u32)ring->scanned - position),
			 __ATOMIC_RELEASE);
}
