#include "capture/merge.h"

#include <stdlib.h>

#include "base/heap.h"

struct merge_entry {
	u64 time_ns;
	const void *record;
	u32 size;
	bool is_copy;
};

struct feed {
	struct merge_entry *next, *end; /* in order of time */
	take_fn *take;
	void *owner;
	struct merge_entry *entries, *limit; /* of the allocation */
	struct merge *merge;
};

struct held_block {
	void *block;
	u64 newest_ns;
};

struct merge {
	ARRAY(struct feed *) feeds;
	struct heap ready; /* the feeds, by their next records' times */
	ARRAY(struct held_block) held;
	u64 newest_lent_ns; /* since the last block */
	bool was_pushed_to;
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

		for (; feed->next != feed->end; feed->next++)
			if (feed->next->is_copy)
				free((void *)feed->next->record);
		free(feed->entries);
		free(feed);
	}
	for (size_t i = 0; i < merge->held.count; i++)
		free(merge->held.items[i].block);
	heap_free(&merge->ready);
	free(merge->held.items);
	free(merge->feeds.items);
	free(merge);
}

struct feed *merge_add_feed(struct merge *merge, take_fn *take, void *owner)
{
	struct feed *feed = NEW(struct feed);

	feed->take = take;
	feed->owner = owner;
	feed->merge = merge;
	array_push(&merge->feeds, feed);
	return feed;
}

/* Moves the entries to the start of an allocation that they fill no more than half of. */
static void make_room(struct feed *feed)
{
	size_t count = (size_t)(feed->end - feed->next), capacity = (size_t)(feed->limit - feed->entries);

	if (count)
		memmove(feed->entries, feed->next, count * sizeof(*feed->entries));
	if (2 * count >= capacity) {
		capacity = MAX(2 * capacity, 16);
		feed->entries = memory_resize(feed->entries, capacity, sizeof(*feed->entries));
	}
	feed->next = feed->entries;
	feed->end = feed->entries + count;
	feed->limit = feed->entries + capacity;
}

/* A feed's records come nearly in order, so an insertion sort has little to move. */
static inline void insert(struct feed *feed, u64 time_ns, const void *record, size_t size, bool is_copy)
{
	if (feed->end == feed->limit)
		make_room(feed);
	struct merge_entry *at = feed->end++;

	for (; at > feed->next && at[-1].time_ns > time_ns; at--)
		at[0] = at[-1];
	*at = (struct merge_entry){
		.time_ns = time_ns, .record = record, .size = (u32)size, .is_copy = is_copy
	};
}

void feed_push(struct feed *feed, u64 time_ns, const void *record, size_t size)
{
	insert(feed, time_ns, memcpy(memory_resize(NULL, size + 1, 1), record, size), size, true);
	feed->merge->was_pushed_to = true;
}

void feed_lend(struct feed *feed, u64 time_ns, const void *record, size_t size)
{
	insert(feed, time_ns, record, size, false);
	feed->merge->newest_lent_ns = MAX(feed->merge->newest_lent_ns, time_ns);
}

void merge_hold(struct merge *merge, void *block)
{
	array_push(&merge->held, (struct held_block){ .block = block, .newest_ns = merge->newest_lent_ns });
	merge->newest_lent_ns = 0;
}

static void free_blocks(struct merge *merge, u64 horizon_ns)
{
	size_t kept = 0;

	for (size_t i = 0; i < merge->held.count; i++) {
		if (merge->held.items[i].newest_ns <= horizon_ns)
			free(merge->held.items[i].block);
		else
			merge->held.items[kept++] = merge->held.items[i];
	}
	merge->held.count = kept;
}

static bool is_ready(const struct feed *feed, u64 horizon_ns)
{
	return feed->next != feed->end && feed->next->time_ns <= horizon_ns;
}

/* Hands over the feed's next record, and those after it that come before `before_ns`. */
static int hand_over(struct feed *feed, u64 before_ns, struct error *err)
{
	do {
		struct merge_entry entry = *feed->next++;

		/* With many feeds, the processor no longer sees that each is read in order. */
		if (feed->next != feed->end) {
			__builtin_prefetch(feed->next->record);
			__builtin_prefetch((const char *)feed->next->record + 64);
		}
		int failed = feed->take(feed->owner, entry.record, entry.size, err);

		if (entry.is_copy)
			free((void *)entry.record);
		if (failed)
			return -1;
	} while (feed->next != feed->end && feed->next->time_ns < before_ns);
	return 0;
}

static int run_feeds(struct merge *merge, u64 horizon_ns, struct error *err)
{
	struct heap *ready = &merge->ready;

	for (size_t i = 0; i < merge->feeds.count; i++)
		if (is_ready(merge->feeds.items[i], horizon_ns))
			heap_push(ready, merge->feeds.items[i]->next->time_ns, merge->feeds.items[i]);
	while (ready->entries.count) {
		struct feed *feed = heap_top(ready);

		if (hand_over(feed, MIN(heap_second(ready), horizon_ns), err))
			return -1;
		if (is_ready(feed, horizon_ns))
			heap_move_top(ready, feed->next->time_ns);
		else
			heap_pop(ready);
	}
	return 0;
}

int merge_run(struct merge *merge, u64 horizon_ns, struct error *err)
{
	/* A `take` may push to a feed, as for a note. */
	do {
		merge->was_pushed_to = false;
		if (run_feeds(merge, horizon_ns, err))
			return -1;
	} while (merge->was_pushed_to);
	free_blocks(merge, horizon_ns);
	return 0;
}
