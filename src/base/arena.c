#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_SZ ((size_t)32 << 10)

struct arena_block {
	struct arena_block *older;
	size_t size;
	char bytes[];
};

void arena_grow(struct arena *arena, size_t size)
{
	size = MAX(size + 8, BLOCK_SZ);
	struct arena_block *block = memory_resize(NULL, 1, sizeof(*block) + size);

	*block = (struct arena_block){ .older = arena->block, .size = size };
	*arena = (struct arena){
		.block = block,
		.at = block->bytes,
		.left = size,
		.total_sz = arena->total_sz + size,
	};
}

void arena_reset(struct arena *arena)
{
	struct arena_block *newest = arena->block;

	if (!newest)
		return;
	while (newest->older) {
		struct arena_block *block = newest->older;

		newest->older = block->older;
		free(block);
	}
	*arena = (struct arena){
		.block = newest,
		.at = newest->bytes,
		.left = newest->size,
		.total_sz = newest->size,
	};
}

void arena_free(struct arena *arena)
{
	arena_reset(arena);
	free(arena->block);
	*arena = (struct arena){ 0 };
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	char *copy = arena_alloc(arena, size + 1);

	if (size)
		memcpy(copy, bytes, size);
	copy[size] = '\0';
	return copy;
}

void *arena_new(struct arena *arena, size_t count, size_t item_sz)
{
	return memset(arena_alloc(arena, count * item_sz), 0, count * item_sz);
}
