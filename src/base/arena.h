/* Many small allocations that are released together. An arena starts out zeroed. */
#pragma once

#include "base/base.h"

struct arena {
	struct arena_block *block;
	char *at;
	size_t left;
	size_t total_sz; /* of all blocks, for holding input to a limit */
};

void arena_grow(struct arena *arena, size_t size);
/* Releases everything, but keeps the newest block for reuse. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
/* A copy with a NUL added. */
char *arena_copy(struct arena *arena, const void *bytes, size_t size);
void *arena_new(struct arena *arena, size_t count, size_t item_sz); /* zeroed */

/* Not zeroed. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (__builtin_expect(arena->left <= size, 0))
		arena_grow(arena, size);
	arena->at += size;
	arena->left -= size;
	return arena->at - size;
}
