/* A hash table from 64-bit keys to pointers or numbers other than 0. It starts out zeroed. */
#pragma once

#include "base/hash.h"

struct map_slot {
	u64 key;
	union {
		void *value;
		u64 number; /* 0 in a free slot */
	};
};

struct map {
	struct map_slot *slots;
	size_t count, capacity;
};

void map_put_number(struct map *map, u64 key, u64 number);
/* Returns the value that was there, or NULL. */
void *map_remove(struct map *map, u64 key);
void map_clear(struct map *map);
/* `release` may be NULL; otherwise it is given each value. */
void map_free(struct map *map, void (*release)(void *));

static inline struct map_slot *map_slot_for(const struct map *map, u64 key)
{
	size_t at = hash_mix(0, key) & (map->capacity - 1);

	while (map->slots[at].number && map->slots[at].key != key)
		at = (at + 1) & (map->capacity - 1);
	return &map->slots[at];
}

static inline u64 map_get_number(const struct map *map, u64 key)
{
	return map->count ? map_slot_for(map, key)->number : 0;
}

static inline void *map_get(const struct map *map, u64 key)
{
	return map->count ? map_slot_for(map, key)->value : NULL;
}

static inline void map_put(struct map *map, u64 key, void *value)
{
	map_put_number(map, key, (uintptr_t)value);
}

/* Iterates: for (size_t at = 0; (slot = map_next(map, &at));). The map must not change meanwhile. */
static inline struct map_slot *map_next(const struct map *map, size_t *at)
{
	while (*at < map->capacity)
		if (map->slots[(*at)++].number)
			return &map->slots[*at - 1];
	return NULL;
}
