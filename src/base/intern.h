/* Numbers distinct byte strings from 0, in order of arrival, and keeps a copy of each. Starts out zeroed. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/map.h"

struct interned {
	const char *bytes; /* with a NUL added; stays in place until the table is cleared */
	size_t size;
};

struct intern {
	struct map by_hash;
	struct arena arena;
	ARRAY(struct interned) entries;
};

/* `added` may be NULL. */
u32 intern_add(struct intern *table, const void *bytes, size_t size, bool *added);
/* Whether it has the bytes; sets `*number` if so. */
bool intern_find(const struct intern *table, const void *bytes, size_t size, u32 *number);
/* The table's own copy of a C string; NULL for NULL. */
const char *intern_text(struct intern *table, const char *text);
void intern_clear(struct intern *table);
void intern_free(struct intern *table);
