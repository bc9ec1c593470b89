#include "capture/merge.h"

#include <stdlib.h>

#include "base/clock.h"
#include "bpf/records.h"
#include "capture/ring.h"

/* How long a record that is reserved but not yet written may hold up all others. */
#define STALL_NS_MAX NS_PER_S
/* Giving room back costs the producers a cache miss, so it is done for many records at once. */
#define RELEASE_EVERY 512

struct merge_entry {
	u64 time_ns;
	const void *record;
	u32 size;
	u32 floor; /* the low half of the earliest ring position that this or any later entry holds */
};

struct feed {
	struct ring *ring; /* or NULL: the records are copies */
	take_fn *take;
	void *owner;
	ARRAY(struct merge_entry) entries; /* in order of time, from `next` on */
	size_t next;
};

struct merge {
	ARRAY(struct feed *) feeds;
};

struct merge *merge_new(void)
{
	return NEW(struct merge);
}

void merge_free(struct merge *merge)
{
	if (!merge)
		return;
	for (size_t i = 0; i < merge->feeds.count; i++) {
		struct feed *feed = merge->feeds.items[i];

		while (!feed->ring && feed->next < feed->entries.count)
			free((void *)feed->entries.items[feed->next++].record);
		ring_free(feed->ring);
		free(feed->entries.items);
		free(feed);
	}
	free(merge->feeds.items);
	free(merge);
}

struct feed *merge_add_feed(struct merge *merge, take_fn *take, void *owner)
{
	struct feed *feed = NEW(struct feed);

	feed->take = take;
	feed->owner = owner;
	array_push(&merge->feeds, feed);
	return feed;
}

int merge_add_ring(struct merge *merge, int map_fd, size_t ring_sz, size_t record_sz, take_fn *take,
		   void *owner, struct error *err)
{
	struct ring *ring = ring_new(map_fd, ring_sz, record_sz, err);

	if (!ring)
		return -1;
	merge_add_feed(merge, take, owner)->ring = ring;
	return 0;
}

/* A feed's records come nearly in order, so an insertion sort has little to move. */
static inline void insert(struct feed *feed, struct merge_entry entry)
{
	size_t at = feed->entries.count;

	array_push(&feed->entries, entry);
	struct merge_entry *entries = feed->entries.items;

	for (; at > feed->next && entries[at - 1].time_ns > entry.time_ns; at--) {
		entries[at] = entries[at - 1];
		entry.floor = entries[at].floor;
	}
	entries[at] = entry;
}

void feed_push(struct feed *feed, u64 time_ns, const void *record, size_t size)
{
	insert(feed, (struct merge_entry){ .time_ns = time_ns,
					   .record = memcpy(memory_resize(NULL, size + 1, 1), record, size),
					   .size = (u32)size });
}

/* Returns how far the feed is whole, up to `horizon_ns`. */
static u64 refill(struct feed *feed, u64 horizon_ns)
{
	struct ring_record record;

	if (feed->next > feed->entries.count / 2) {
		feed->entries.count -= feed->next;
		memmove(feed->entries.items, feed->entries.items + feed->next,
			feed->entries.count * sizeof(struct merge_entry));
		feed->next = 0;
	}
	if (!feed->ring)
		return horizon_ns;
	for (ring_look(feed->ring); ring_next(feed->ring, &record);)
		insert(feed, (struct merge_entry){
				     .time_ns = ((const struct record_head *)record.bytes)->time_ns,
				     .record = record.bytes,
				     .size = record.size,
				     .floor = record.position,
			     });
	return ring_whole_until(feed->ring, horizon_ns);
}

static u64 next_time(const struct feed *feed)
{
	return feed->next < feed->entries.count ? feed->entries.items[feed->next].time_ns : UINT64_MAX;
}

static void release(struct feed *feed)
{
	if (feed->ring)
		ring_release(feed->ring, feed->next < feed->entries.count
						 ? feed->entries.items[feed->next].floor
						 : (u32)feed->ring->scanned);
}

static int hand_over(struct feed *feed, u64 until_ns, struct error *err)
{
	while (feed->next < feed->entries.count && feed->entries.items[feed->next].time_ns <= until_ns) {
		struct merge_entry entry = feed->entries.items[feed->next++];
		int failed = feed->take(feed->owner, entry.record, entry.size, err);

		if (!feed->ring)
			free((void *)entry.record);
		if (failed)
			return -1;
		if (feed->next % RELEASE_EVERY == 0)
			release(feed);
	}
	return 0;
}

int merge_run(struct merge *merge, u64 horizon_ns, struct error *err)
{
	u64 whole_ns = horizon_ns;

	for (size_t i = 0; i < merge->feeds.count; i++) {
		u64 feed_ns = refill(merge->feeds.items[i], horizon_ns);

		whole_ns = MIN(whole_ns, feed_ns);
	}
	horizon_ns = MAX(whole_ns, horizon_ns - MIN(horizon_ns, STALL_NS_MAX));
	for (;;) {
		struct feed *first = NULL;
		u64 until_ns = horizon_ns;

		for (size_t i = 0; i < merge->feeds.count; i++) {
			struct feed *feed = merge->feeds.items[i];

			if (feed->next == feed->entries.count || next_time(feed) > until_ns)
				continue;
			if (first && next_time(first) <= next_time(feed)) {
				until_ns = next_time(feed);
				continue;
			}
			until_ns = first ? next_time(first) : until_ns;
			first = feed;
		}
		if (!first)
			break;
		if (hand_over(first, until_ns, err))
			return -1;
	}
	for (size_t i = 0; i < merge->feeds.count; i++)
		release(merge->feeds.items[i]);
	return 0;
}
