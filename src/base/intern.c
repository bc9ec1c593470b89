#include "base/intern.h"

#include <stdlib.h>

/* The entry's number plus 1; or 0, with `*key` left at a free one. */
static u64 search(const struct intern *table, const void *bytes, size_t size, u64 *key)
{
	u64 found;

	for (*key = hash_bytes(0, bytes, size); (found = map_get_number(&table->by_hash, *key)); ++*key) {
		const struct interned *entry = &table->entries.items[found - 1];

		if (entry->size == size && (!size || !memcmp(entry->bytes, bytes, size)))
			break;
	}
	return found;
}

bool intern_find(const struct intern *table, const void *bytes, size_t size, u32 *number)
{
	u64 key, found = search(table, bytes, size, &key);

	*number = (u32)(found - 1);
	return found;
}

u32 intern_add(struct intern *table, const void *bytes, size_t size, bool *added)
{
	u64 key, found = search(table, bytes, size, &key);

	if (added)
		*added = !found;
	if (!found) {
		array_push(
			&table->entries,
			(struct interned){ .bytes = arena_copy(&table->arena, bytes, size), .size = size });
		found = table->entries.count;
		map_put_number(&table->by_hash, key, found);
	}
	return (u32)(found - 1);
}

const char *intern_text(struct intern *table, const char *text)
{
	if (!text)
		return NULL;
	u32 id = intern_add(table, text, strlen(text), NULL);

	return table->entries.items[id].bytes;
}

void intern_clear(struct intern *table)
{
	map_clear(&table->by_hash);
	arena_reset(&table->arena);
	table->entries.count = 0;
}

void intern_free(struct intern *table)
{
	map_free(&table->by_hash, NULL);
	arena_free(&table->arena);
	free(table->entries.items);
	*table = (struct intern){ 0 };
}
