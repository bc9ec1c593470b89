/* The ranges of code that an entry covers, and where a variable is in each. */
#pragma once

#include "symbols/dwarf/die.h"

enum list_format {
	LIST_ENDED,
	LIST_SINGLE,
	LIST_RANGES, /* up to DWARF 4 */
	LIST_RNGLISTS,
	LIST_LOC,	/* up to DWARF 4 */
	LIST_SPLIT_LOC, /* GNU's, in DWARF 4 */
	LIST_LOCLISTS,
};

struct address_list {
	struct unit *unit;
	enum list_format format;
	struct cursor cur;
	u64 base;
	/* The present item. */
	u64 start, end;
	struct cursor expression;
};

/* for (struct address_list list = die_ranges(&die); address_list_next(&list);) */
struct address_list die_ranges(const struct die *die);
/* A location that is no list gives one item, which covers all addresses. */
struct address_list die_locations(const struct die *die, u16 name);
bool address_list_next(struct address_list *list);

bool die_covers(const struct die *die, u64 address);
/* Where a function or an inlined call begins. */
bool die_entry_address(const struct die *die, u64 *address);
