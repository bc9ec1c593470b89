/* Pointers by a 64-bit key, least first; equal keys come in order of arrival. It starts out zeroed. */
#pragma once

#include "base/buffer.h"

struct heap_entry {
	u64 key, arrival;
	void *item;
};

struct heap {
	ARRAY(struct heap_entry) entries;
	u64 arrivals;
};

void heap_push(struct heap *heap, u64 key, void *item);
void heap_free(struct heap *heap);

/* The rest are for a heap that is not empty. */
void *heap_pop(struct heap *heap);
/* Gives the top item another key. That is no new arrival. */
void heap_move_top(struct heap *heap, u64 key);

static inline void *heap_top(const struct heap *heap)
{
	return heap->entries.items[0].item;
}

static inline u64 heap_least(const struct heap *heap)
{
	return heap->entries.items[0].key;
}

/* The least key but the top's; UINT64_MAX if there is no other. */
static inline u64 heap_second(const struct heap *heap)
{
	u64 key = UINT64_MAX;

	for (size_t i = 1; i < MIN(heap->entries.count, 3); i++)
		key = MIN(key, heap->entries.items[i].key);
	return key;
}
