/* Finds entries by name, in time and memory that suit a kernel. */
#pragma once

#include "symbols/dwarf/debuginfo.h"

/* Returns whether the search is to go on. */
typedef bool die_fn(void *context, const struct die *die);

/*
 * Offers each entry of one of two tags whose name, or that of its origin, is `name`, perhaps with a
 * template's arguments behind it. It trims the cache.
 */
void debuginfo_search(struct debuginfo *info, const char *name, u16 tag, u16 other_tag, die_fn *found,
		      void *context);
