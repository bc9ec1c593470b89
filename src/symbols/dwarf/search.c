/*
 * Programs seldom have an index of names, and decoding every entry of a kernel takes seconds. But a unit can
 * use a name only if its bytes hold that text or its offset among the strings, and bytes are quick to search.
 */
#include "symbols/dwarf/search.h"

#include <stdlib.h>

/* With more places than this among the strings, a name rules out too little to be worth it. */
#define OFFSETS_MAX 16

struct spellings {
	u32 offsets[OFFSETS_MAX];
	size_t count; /* may be larger than the array */
};

struct name_search {
	const char *name;
	size_t size;
	struct spellings own, shared;
};

static bool ends_name(char next)
{
	return !next || next == '<';
}

/* Linkers merge a string into the tail of a longer one, so a name may start anywhere. */
static struct spellings find_spellings(const struct name_search *search, struct dwarf_file *file)
{
	struct cursor strings = dwarf_file_bytes(file, DEBUG_STR, 0);
	struct spellings spellings = { 0 };

	for (const u8 *at = strings.at;
	     spellings.count <= OFFSETS_MAX &&
	     (at = memmem(at, (size_t)(strings.end - at), search->name, search->size));
	     at++)
		if (at + search->size < strings.end && ends_name((char)at[search->size]) &&
		    spellings.count++ < OFFSETS_MAX)
			spellings.offsets[spellings.count - 1] = (u32)(at - strings.at);
	return spellings;
}

static bool holds(struct cursor bytes, const void *wanted, size_t size)
{
	return memmem(bytes.at, cursor_left(&bytes), wanted, size);
}

static bool holds_any(struct cursor bytes, const struct spellings *spellings)
{
	if (spellings->count > OFFSETS_MAX)
		return true;
	for (size_t i = 0; i < spellings->count; i++)
		if (holds(bytes, &spellings->offsets[i], sizeof(u32)))
			return true;
	return false;
}

/* The unit's share of .debug_str_offsets, whose length stands before it. */
static struct cursor string_offsets(struct unit *unit)
{
	struct cursor all = dwarf_file_bytes(unit->file, DEBUG_STR_OFFSETS, unit->str_offsets_base - 8);

	return cursor_take(&all, cursor_u32(&all));
}

static bool may_use_name(const struct name_search *search, struct unit *unit, const struct dwarf_file *main)
{
	if (!unit_prepare(unit) || !unit_load(unit, UINT64_MAX))
		return false;
	if (unit->file->is_split || unit->offset_sz != sizeof(u32) || unit->abbrevs->refers_abroad)
		return true;
	if (unit->str_offsets_base && holds_any(string_offsets(unit), &search->own))
		return true;
	return (unit->file == main && holds_any(unit->bytes, &search->own)) ||
	       holds_any(unit->bytes, &search->shared) || holds(unit->bytes, search->name, search->size);
}

static bool has_name(const struct name_search *search, const struct die *die)
{
	const char *name = die_text(die, DW_AT_name);

	return name && !strncmp(name, search->name, search->size) && ends_name(name[search->size]);
}

void debuginfo_search(struct debuginfo *info, const char *name, u16 tag, u16 other_tag, die_fn *found,
		      void *context)
{
	struct name_search search = { .name = name, .size = strlen(name) };
	size_t own_count = info->file.units.count;
	bool goes_on = search.size;

	if (goes_on)
		search.own = find_spellings(&search, &info->file);
	if (goes_on && info->file.shared)
		search.shared = find_spellings(&search, &info->shared);
	for (size_t i = 0; goes_on && i < own_count + info->shared.units.count; i++) {
		struct unit *unit =
			i < own_count ? debuginfo_unit(info, i) : info->shared.units.items[i - own_count];
		struct die die;
		int depth = 0;

		if (may_use_name(&search, unit, &info->file) && die_root(unit, &die))
			while (goes_on && die_walk(&die, &depth))
				if ((die.tag == tag || die.tag == other_tag) && has_name(&search, &die))
					goes_on = found(context, &die);
		dwarf_cache_trim(&info->cache);
	}
}
