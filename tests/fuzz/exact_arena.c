/* Takes the place of base/arena.c. Each allocation gets a block of its own, so that ASan sees its bounds. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

struct arena_block {
	struct arena_block *older;
	char bytes[];
};

void arena_grow(struct arena *arena, size_t size)
{
	struct arena_block *block = memory_resize(NULL, 1, sizeof(*block) + size);

	block->older = arena->block;
	*arena = (struct arena){
		.block = block,
		.at = block->bytes,
		.left = size,
		.total_sz = arena->total_sz + size,
	};
}

void arena_free(struct arena *arena)
{
	for (struct arena_block *block = arena->block, *older; block; block = older) {
		older = block->older;
		free(block);
	}
	*arena = (struct arena){ 0 };
}

void arena_reset(struct arena *arena)
{
	arena_free(arena);
}

void *arena_new(struct arena *arena, size_t count, size_t item_sz)
{
	return memset(arena_alloc(arena, count * item_sz), 0, count * item_sz);
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	char *copy = arena_new(arena, size + 1, 1);

	return size ? memcpy(copy, bytes, size) : copy;
}
