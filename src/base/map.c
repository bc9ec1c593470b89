#include "base/map.h"

#include <assert.h>
#include <stdlib.h>

static void grow(struct map *map)
{
	struct map old = *map;
	const struct map_slot *slot;

	map->capacity = MAX(old.capacity * 2, 16);
	map->slots = memory_new(map->capacity, sizeof(*map->slots));
	for (size_t at = 0; (slot = map_next(&old, &at));)
		*map_slot_for(map, slot->key) = *slot;
	free(old.slots);
}

void map_put_number(struct map *map, u64 key, u64 number)
{
	assert(number);
	if (map->count * 2 >= map->capacity)
		grow(map);
	struct map_slot *slot = map_slot_for(map, key);

	map->count += !slot->number;
	*slot = (struct map_slot){ .key = key, .number = number };
}

void *map_remove(struct map *map, u64 key)
{
	void *value = map_get(map, key);

	if (!value)
		return NULL;
	size_t at = (size_t)(map_slot_for(map, key) - map->slots);

	map->slots[at].number = 0;
	map->count--;
	/* The entries behind the hole may have probed past it: place each again. */
	while (map->slots[at = (at + 1) & (map->capacity - 1)].number) {
		struct map_slot moved = map->slots[at];

		map->slots[at].number = 0;
		*map_slot_for(map, moved.key) = moved;
	}
	return value;
}

void map_clear(struct map *map)
{
	if (map->count)
		memset(map->slots, 0, map->capacity * sizeof(*map->slots));
	map->count = 0;
}

void map_free(struct map *map, void (*release)(void *))
{
	const struct map_slot *slot;

	for (size_t at = 0; release && (slot = map_next(map, &at));)
		release(slot->value);
	free(map->slots);
	*map = (struct map){ 0 };
}
