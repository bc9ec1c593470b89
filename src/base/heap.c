#include "base/heap.h"

#include <stdlib.h>

static bool before(const struct heap_entry *a, const struct heap_entry *b)
{
	return a->key != b->key ? a->key < b->key : a->arrival < b->arrival;
}

void heap_push(struct heap *heap, u64 key, void *item)
{
	struct heap_entry entry = { .key = key, .arrival = heap->arrivals++, .item = item };
	size_t at = heap->entries.count;

	array_push(&heap->entries, entry);
	for (; at && before(&entry, &heap->entries.items[(at - 1) / 2]); at = (at - 1) / 2)
		heap->entries.items[at] = heap->entries.items[(at - 1) / 2];
	heap->entries.items[at] = entry;
}

static void replace_top(struct heap *heap, struct heap_entry entry)
{
	struct heap_entry *entries = heap->entries.items;
	size_t at = 0;

	for (size_t child = 1; child < heap->entries.count; at = child, child = 2 * at + 1) {
		if (child + 1 < heap->entries.count && before(&entries[child + 1], &entries[child]))
			child++;
		if (!before(&entries[child], &entry))
			break;
		entries[at] = entries[child];
	}
	entries[at] = entry;
}

void *heap_pop(struct heap *heap)
{
	void *item = heap_top(heap);

	heap->entries.count--;
	replace_top(heap, heap->entries.items[heap->entries.count]);
	return item;
}

void heap_move_top(struct heap *heap, u64 key)
{
	struct heap_entry top = heap->entries.items[0];

	top.key = key;
	replace_top(heap, top);
}

void heap_free(struct heap *heap)
{
	free(heap->entries.items);
	*heap = (struct heap){ 0 };
}
