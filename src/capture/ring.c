#include "capture/ring.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* One decoder could not keep up with more CPUs at full rate, so beyond these the shards get smaller. */
#define FULL_SHARDS_MAX 32
#define DEFAULT_SZ_MAX ((u64)256 << 20)
#define SHARD_SZ_MIN ((u64)128 << 10)
/* The verifier allows no offset of 512 MB. */
#define SHARD_SZ_MAX ((u64)256 << 20)
#define RECORDS_IN_SHARD_MIN 4
#define PREFETCH_SZ 1024

struct shard {
	struct channel channel;
	struct ring_control *control;
	char *data;
	size_t size;
	struct feed *feed;
	u64 whole_ns;		      /* the horizon up to which no record can be hidden */
	u64 awaited_head, awaited_ns; /* of the look that is to be caught up with next */
};

struct ring {
	void *memory;
	size_t mapped_sz;
	struct shard shards[];
};

struct ring_layout ring_lay_out(const struct ring_needs *needs, u32 cpu_count, u64 wanted_sz)
{
	u64 count = power_of_two_from(cpu_count);
	u64 total_sz = wanted_sz ? power_of_two_from(MAX(wanted_sz, (u64)getpagesize()))
				 : MIN(needs->cpu_sz * MIN(count, FULL_SHARDS_MAX), DEFAULT_SZ_MAX);
	/* A user's size is shared among CPUs, rather than cut into smaller shards than usual. */
	u64 least_sz = MAX(wanted_sz ? needs->cpu_sz : SHARD_SZ_MIN, RECORDS_IN_SHARD_MIN * needs->record_sz);
	u64 size = total_sz, shard_count = 1;

	for (; shard_count < count && size / 2 >= least_sz; shard_count *= 2)
		size /= 2;
	size = MIN(size, SHARD_SZ_MAX);
	size_t spare_sz = roundup(MAX(needs->slice_sz, RING_SLICE_SZ) + sizeof(struct ring_header),
				  sizeof(struct ring_control));

	return (struct ring_layout){
		.shape = { .shard_mask = (u32)shard_count - 1, .size = (u32)size },
		.value_sz = sizeof(struct ring_control) + size + spare_sz,
	};
}

/* An open record hides all behind it, for as long as its program is preempted or asleep. */
static void update_whole(struct shard *shard, u64 end, u64 head, u64 horizon_ns)
{
	if (end >= shard->awaited_head) {
		shard->whole_ns = shard->awaited_ns;
		shard->awaited_head = head;
		shard->awaited_ns = horizon_ns;
	}
	if (end == head)
		shard->whole_ns = horizon_ns;
}

static struct channel_state shard_look(struct channel *channel, u64 horizon_ns)
{
	struct shard *shard = (struct shard *)channel;
	u64 head = __atomic_load_n(&shard->control->head, __ATOMIC_ACQUIRE);
	u64 tail = shard->control->tail, end = tail, mask = shard->size - 1;

	while (end < head) {
		const struct ring_header *header = (const struct ring_header *)(shard->data + (end & mask));

		__builtin_prefetch(shard->data + ((end + PREFETCH_SZ) & mask));
		if (__atomic_load_n(&header->state, __ATOMIC_ACQUIRE) == RING_OPEN)
			break;
		end += RING_ROOM_SZ(header->size);
	}
	update_whole(shard, end, head, horizon_ns);
	return (struct channel_state){ .ready_sz = end - tail, .whole_ns = shard->whole_ns };
}

/* In steps, so that the room is zeroed while it is in the cache, and writers have it back early. */
static void shard_move(struct channel *channel, char *to, size_t size)
{
	struct shard *shard = (struct shard *)channel;

	for (size_t step_sz; size; size -= step_sz, to += step_sz) {
		size_t at = shard->control->tail & (shard->size - 1);

		step_sz = MIN(MIN(size, shard->size - at), SHARD_SZ_MIN);
		memcpy(to, shard->data + at, step_sz);
		memset(shard->data + at, 0, step_sz);
		__atomic_store_n(&shard->control->tail, shard->control->tail + step_sz, __ATOMIC_RELEASE);
	}
}

static void shard_split(struct channel *channel, const char *bytes, size_t size)
{
	struct feed *feed = ((struct shard *)channel)->feed;

	for (const char *end = bytes + size; bytes < end;) {
		const struct ring_header *header = (const struct ring_header *)bytes;

		if (header->state == RING_COMMITTED)
			feed_lend(feed, *(const u64 *)(header + 1), header + 1, header->size);
		bytes += RING_ROOM_SZ(header->size);
	}
}

struct ring *ring_open(int map_fd, const struct ring_layout *layout, struct drain *drain, struct merge *merge,
		       take_fn *take, void *owner, struct error *err)
{
	size_t count = (size_t)layout->shape.shard_mask + 1, mapped_sz = count * layout->value_sz;
	char *memory = mmap(NULL, mapped_sz, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, map_fd, 0);

	if (memory == MAP_FAILED) {
		error_fill(err, ERROR_FAILURE,
			   "cannot map a ring of %zu bytes: %s; give a smaller --buffer-size", mapped_sz,
			   strerror(errno));
		return NULL;
	}
	struct ring *ring = memory_new(1, sizeof(*ring) + count * sizeof(struct shard));

	ring->memory = memory;
	ring->mapped_sz = mapped_sz;
	for (size_t i = 0; i < count; i++) {
		struct ring_control *control = (struct ring_control *)(memory + i * layout->value_sz);

		ring->shards[i] = (struct shard){
			.channel = { .look = shard_look, .move = shard_move, .split = shard_split },
			.control = control,
			.data = (char *)(control + 1),
			.size = layout->shape.size,
			.feed = merge_add_feed(merge, take, owner),
		};
		drain_add(drain, &ring->shards[i].channel);
	}
	return ring;
}

void ring_free(struct ring *ring)
{
	if (ring)
		munmap(ring->memory, ring->mapped_sz);
	free(ring);
}
