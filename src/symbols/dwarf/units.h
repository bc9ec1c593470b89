/*
 * The files that hold DWARF, their sections and their units. ktape reads DWARF itself because libdw holds all
 * of it in memory, which for a kernel is too much, and opens split units by paths that the target chose.
 *
 * Entries and line programs are read a unit at a time into a cache. What points into them, strings too, lasts
 * until dwarf_cache_trim(). A struct unit and a struct die outlast that, and load their bytes again.
 */
#pragma once

#include <dwarf.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/ranges.h"
#include "symbols/dwarf/container.h"

enum dwarf_section {
	DEBUG_INFO,
	DEBUG_TYPES,
	DEBUG_LINE,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_LINE_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_ADDR,
	DEBUG_RANGES,
	DEBUG_RNGLISTS,
	DEBUG_LOC,
	DEBUG_LOCLISTS,
	DEBUG_SECTION_COUNT
};

/* What all the files of one program share. */
struct dwarf_cache {
	struct arena arena;
	u64 generation;	       /* from 1 */
	struct map abbrevs;    /* the hash of a file and an offset to the table there */
	struct map type_units; /* by signature */
	u64 input_sz;
	s64 steps_left; /* of the present query: entries may refer to each other without end */
};

struct section_view {
	bool is_known, is_loaded;
	u64 size;
	u64 file_offset; /* of one that can be read in pieces, or else 0 */
	struct cursor bytes;
};

struct dwarf_file {
	struct dwarf_cache *cache;
	const struct image *image; /* NULL for a .dwo file, which is copied into the cache and closed */
	const char *root, *path;   /* of a .dwo file */
	u64 generation;		   /* of that copy */
	bool is_split;
	struct dwarf_file *shared; /* dwz's, or NULL */
	struct section_view sections[DEBUG_SECTION_COUNT];
	ARRAY(struct unit *) units; /* those of .debug_info by offset, and then those of .debug_types */
	size_t info_unit_count;
};

struct attribute_spec {
	u16 name, form;
	s64 constant; /* of DW_FORM_implicit_const */
};

struct abbrev {
	u64 code;
	u16 tag, spec_count;
	bool has_children;
	const struct attribute_spec *specs;
};

struct abbrev_table {
	const struct abbrev *items;
	size_t count;
	bool refers_abroad; /* an entry may take its name from another unit */
};

struct unit {
	struct dwarf_file *file;
	enum dwarf_section section;
	u64 offset, size; /* with the header */
	u64 abbrev_offset;
	u64 id; /* a type's signature, or what a skeleton and its split unit share */
	u32 root_offset, type_offset;
	u8 version, type, offset_sz, address_sz;
	u32 starts[DEBUG_SECTION_COUNT]; /* of its share of each section in a .dwp file */

	/* From its root entry. */
	bool is_prepared, has_lines, is_skeleton, is_by_gcc;
	u16 language;
	u64 base_address, line_offset;
	u64 str_offsets_base, addr_base, rnglists_base, loclists_base, split_ranges_base;
	struct unit *skeleton, *split;
	bool sought_split;

	/* In the cache. */
	u64 generation, lines_generation;
	struct cursor bytes;
	const struct abbrev_table *abbrevs;
	struct line_table *lines;

	bool has_functions;
	struct ranges functions; /* the numbers are offsets of entries */
};

/* Begins a query, with steps in proportion to the input. */
void dwarf_cache_refill(struct dwarf_cache *cache);
/* Empties it if it has grown large. */
void dwarf_cache_trim(struct dwarf_cache *cache);
void dwarf_cache_free(struct dwarf_cache *cache);

static inline bool dwarf_cache_spend(struct dwarf_cache *cache, size_t steps)
{
	return (cache->steps_left -= (s64)steps) > 0;
}

/* From `offset` to the end. Overran if that lies outside. */
struct cursor dwarf_file_bytes(struct dwarf_file *file, enum dwarf_section section, u64 offset);
/* A whole line program, behind its length. */
struct cursor dwarf_file_line_program(struct dwarf_file *file, u64 offset, u8 *offset_sz);
/* NULL if there is none. */
const char *dwarf_file_text(struct dwarf_file *file, enum dwarf_section section, u64 offset);
/* Reads one header. NULL if it is damaged. */
struct unit *dwarf_file_add_unit(struct dwarf_file *file, enum dwarf_section section, u64 offset);
void dwarf_file_add_units(struct dwarf_file *file);
/* The unit that holds an offset of .debug_info, or NULL. `file` may be NULL. */
struct unit *dwarf_file_unit_at(const struct dwarf_file *file, u64 offset);
void dwarf_file_release(struct dwarf_file *file);

/* Makes sure of `abbrevs`, and of at least `size` bytes or else all. */
bool unit_load(struct unit *unit, u64 size);
/* NULL if the table lacks it. */
const struct abbrev *abbrev_find(const struct abbrev_table *table, u64 code);

s64 cursor_sleb128(struct cursor *cur);
/* Takes a string and its NUL. NULL if it has none. */
const char *cursor_text(struct cursor *cur);
