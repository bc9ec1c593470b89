/*
 * Writes to the rings of bpf/ring_records.h, with no lock and no helper call.
 *
 * Context: any. A reservation is two atomic additions, which never wait or retry. So programs may interrupt
 * and preempt each other, sleep with a record open, and share a shard among CPUs.
 */
#pragma once

#include "bpf/common.bpf.h"

#include "arch/arch.bpf.h"
#include "bpf/ring_records.h"

/*
 * Defines the map NAME and NAME_shape. capture_add_ring() sizes both. A ring that is not used keeps room for
 * no record, in a way that satisfies 6.1's verifier, which goes through unused functions too.
 */
#define RING(name) \
	struct { \
		__uint(type, BPF_MAP_TYPE_ARRAY); \
		__uint(map_flags, BPF_F_MMAPABLE); \
		__uint(max_entries, 1); \
		__uint(key_size, sizeof(__u32)); \
		__uint(value_size, sizeof(struct ring_control) + 2 * sizeof(struct ring_header)); \
	} name SEC(".maps"); \
	const volatile struct ring_shape name##_shape = { .size = sizeof(struct ring_header) }

/* The functions here take a ring as these two arguments. */
#define RING_OF(name) &name, &name##_shape

/* Wakes the thread that drains the rings. One map for all objects. */
struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} doorbell SEC(".maps");

#define RING_FULL (-1)
/* Each record is aligned. The verifier must see that, where store_release() is an atomic operation. */
#define ALIGNED(at) ((at) & -sizeof(struct ring_header))

/* A record that is too long to be reached from its start. */
struct ring_room {
	struct ring_control *shard;
	__u64 at; /* where its header lies in the data */
};

/* ktape polls. A wake-up costs more than many records, so it comes only as a shard fills up. */
static __always_inline void wake_if_filling(__u64 head, __u64 room_sz, __u64 used_sz, __u64 ring_sz)
{
	__u64 word = 0;
	bool enters_next_sixteenth = (head ^ (head + room_sz)) >= ring_sz / 16;

	if (enters_next_sixteenth && used_sz >= ring_sz / 8)
		bpf_ringbuf_output(&doorbell, &word, sizeof(word), BPF_RB_FORCE_WAKEUP);
}

/* This CPU's. No program moves to another CPU, even one that sleeps. */
static __always_inline struct ring_control *ring_shard(void *map, const volatile struct ring_shape *shape)
{
	__u32 key = bpf_get_smp_processor_id() & shape->shard_mask;

	return bpf_map_lookup_elem(map, &key);
}

/* The byte `offset` of a record. It is good for RING_SLICE_SZ bytes, or what the source has asked for. */
static __always_inline void *ring_slice(const volatile struct ring_shape *shape, const struct ring_room *room,
					__u32 offset)
{
	return (char *)(room->shard + 1) + sizeof(struct ring_header) +
	       ((ALIGNED(room->at) + offset) & (shape->size - 1));
}

static __always_inline void ring_close(void *record, const enum ring_state state)
{
	store_release(&((struct ring_header *)record - 1)->state, state);
}

/*
 * Takes room for a zeroed record, and returns its `at`; or RING_FULL if that would leave less than `spare_sz`
 * bytes free. Follow it with ring_close(), and write nothing past `size`.
 */
static __always_inline long ring_claim(struct ring_control *shard, const volatile struct ring_shape *shape,
				       __u64 size, __u64 spare_sz)
{
	__u64 ring_sz = shape->size, room_sz = RING_ROOM_SZ(size);

	for (int attempt = 0; attempt < 2; attempt++) {
		__u64 promised = __sync_fetch_and_add(&shard->promised, room_sz) + room_sz;
		/* Negative if this program was held up while ktape read on. */
		__s64 used_sz = promised - *(volatile __u64 *)&shard->tail;

		if (used_sz > (__s64)(ring_sz - spare_sz)) {
			__sync_fetch_and_add(&shard->promised, -room_sz);
			return RING_FULL;
		}
		__u64 head = __sync_fetch_and_add(&shard->head, room_sz), at = ALIGNED(head) & (ring_sz - 1);
		struct ring_header *header = (void *)(shard + 1) + at;

		header->size = size;
		wake_if_filling(head, room_sz, used_sz, ring_sz);
		if (at + room_sz <= ring_sz)
			return at;
		ring_close(header + 1, RING_PADDING);
	}
	return RING_FULL;
}

/* As ring_claim(), but it gives the record, or NULL. */
static __always_inline void *ring_reserve(void *map, const volatile struct ring_shape *shape, __u64 size)
{
	struct ring_room room = { .shard = ring_shard(map, shape) };

	if (!room.shard)
		return NULL;
	room.at = ring_claim(room.shard, shape, size, 0);
	return room.at == RING_FULL ? NULL : ring_slice(shape, &room, 0);
}

/*
 * Defines NAME_reserve_room(), for long records. It is one function however often it is used, which keeps the
 * verifier's work and the callers' frames small.
 */
#define RING_OF_LONG_RECORDS(name) \
	RING(name); \
	__noinline long name##_claim_room(__u64 size, __u64 spare_sz) \
	{ \
		struct ring_control *shard = ring_shard(RING_OF(name)); \
\
		return shard ? ring_claim(shard, &name##_shape, size, spare_sz) : RING_FULL; \
	} \
	static __always_inline void *name##_reserve_room(struct ring_room *room, __u64 size, __u64 spare_sz) \
	{ \
		room->shard = ring_shard(RING_OF(name)); \
		if (!room->shard) \
			return NULL; \
		room->at = name##_claim_room(size, spare_sz); \
		return room->at == RING_FULL ? NULL : ring_slice(&name##_shape, room, 0); \
	}

/* Returns whether there was room for a copy of `record`. */
static __always_inline bool ring_send(void *map, const volatile struct ring_shape *shape, void *record,
				      __u64 size)
{
	void *copy = ring_reserve(map, shape, size);

	if (!copy)
		return false;
	bpf_probe_read_kernel(copy, size, record);
	ring_close(copy, RING_COMMITTED);
	return true;
}
