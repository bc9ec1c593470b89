/* The kernel's end of a ring, as bpf/ring.bpf.h has it, for one writer. */
#pragma once

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/ring.h"

struct fake_ring {
	struct ring_layout layout;
	char *memory;
	int fd;
};

static inline size_t fake_ring_sz(const struct fake_ring *ring)
{
	return (ring->layout.shape.shard_mask + 1) * ring->layout.value_sz;
}

static inline struct fake_ring fake_ring_new(const struct ring_layout *layout)
{
	struct fake_ring ring = { .layout = *layout, .fd = memfd_create("ring", MFD_CLOEXEC) };

	if (ftruncate(ring.fd, (off_t)fake_ring_sz(&ring)))
		err(1, "ftruncate");
	ring.memory = mmap(NULL, fake_ring_sz(&ring), PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, 0);
	return ring;
}

static inline void fake_ring_free(const struct fake_ring *ring)
{
	munmap(ring->memory, fake_ring_sz(ring));
	close(ring->fd);
}

/* Gives the header of an open record, or NULL if there is no room. */
static inline struct ring_header *fake_ring_reserve(const struct fake_ring *ring, u32 cpu, u32 size)
{
	const struct ring_shape *shape = &ring->layout.shape;
	struct ring_control *shard =
		(void *)(ring->memory + (cpu & shape->shard_mask) * ring->layout.value_sz);

	while (shard->head + RING_ROOM_SZ(size) - shard->tail <= shape->size) {
		u64 at = shard->head & (shape->size - 1);
		struct ring_header *header = (void *)((char *)(shard + 1) + at);

		shard->head += RING_ROOM_SZ(size);
		header->size = size;
		if (at + RING_ROOM_SZ(size) <= shape->size)
			return header;
		header->state = RING_PADDING;
	}
	return NULL;
}
