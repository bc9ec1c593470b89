#include "symbols/dwarf/units.h"

#include <stdio.h>
#include <stdlib.h>

#define TRIM_SZ ((size_t)32 << 20)
#define CACHE_SZ_MAX ((size_t)2 << 30)
#define PIECE_SZ_MAX ((u64)256 << 20)
#define HEADER_SZ_MAX 48
#define UNITS_MAX ((size_t)1 << 18)
#define SPECS_MAX 256
#define STEPS_MIN 2000000
#define STEPS_MAX 2000000000
#define STEPS_A_BYTE 16

static const char *const section_names[DEBUG_SECTION_COUNT] = {
	[DEBUG_INFO] = "info",
	[DEBUG_TYPES] = "types",
	[DEBUG_LINE] = "line",
	[DEBUG_ABBREV] = "abbrev",
	[DEBUG_STR] = "str",
	[DEBUG_LINE_STR] = "line_str",
	[DEBUG_STR_OFFSETS] = "str_offsets",
	[DEBUG_ADDR] = "addr",
	[DEBUG_RANGES] = "ranges",
	[DEBUG_RNGLISTS] = "rnglists",
	[DEBUG_LOC] = "loc",
	[DEBUG_LOCLISTS] = "loclists",
};

s64 cursor_sleb128(struct cursor *cur)
{
	const u8 *start = cur->at;
	u64 number = cursor_varint(cur);
	size_t bits = 7 * (size_t)(cur->at - start);

	if (!cursor_overran(cur) && bits < 64 && (number >> (bits - 1)))
		number |= UINT64_MAX << bits;
	return (s64)number;
}

const char *cursor_text(struct cursor *cur)
{
	struct cursor text = cursor_take(cur, strnlen((const char *)cur->at, cursor_left(cur)) + 1);

	return cursor_overran(cur) ? NULL : (const char *)text.at;
}

void dwarf_cache_refill(struct dwarf_cache *cache)
{
	cache->steps_left = (s64)MIN(STEPS_MIN + STEPS_A_BYTE * cache->input_sz, STEPS_MAX);
}

static void count_input(struct dwarf_cache *cache, u64 size)
{
	cache->input_sz += size;
	if (cache->steps_left > 0 && cache->input_sz < STEPS_MAX / STEPS_A_BYTE)
		cache->steps_left += (s64)(STEPS_A_BYTE * size);
}

void dwarf_cache_trim(struct dwarf_cache *cache)
{
	if (cache->arena.total_sz < TRIM_SZ)
		return;
	arena_free(&cache->arena);
	cache->arena = (struct arena){ 0 };
	map_clear(&cache->abbrevs);
	cache->generation++;
}

void dwarf_cache_free(struct dwarf_cache *cache)
{
	arena_free(&cache->arena);
	map_free(&cache->abbrevs, NULL);
	map_free(&cache->type_units, NULL);
}

static bool has_room(const struct dwarf_cache *cache, u64 size)
{
	return size <= PIECE_SZ_MAX && cache->arena.total_sz + size <= CACHE_SZ_MAX;
}

struct section_name {
	char text[32];
};

static struct section_name name_of(const struct dwarf_file *file, enum dwarf_section section)
{
	struct section_name name;

	(void)snprintf(name.text, sizeof(name.text), ".debug_%s%s", section_names[section],
		       file->is_split ? ".dwo" : "");
	return name;
}

/* A program may have thousands of .dwo files, which is too many to keep open. */
static void copy_sections(struct dwarf_file *file)
{
	struct image *image = container_open(file->root, file->path);

	for (enum dwarf_section i = 0; i < DEBUG_SECTION_COUNT; i++) {
		struct cursor bytes =
			image ? container_section(image, name_of(file, i).text) : cursor_over(NULL, 0);
		size_t size = has_room(file->cache, cursor_left(&bytes)) ? cursor_left(&bytes) : 0;

		file->sections[i] = (struct section_view){
			.is_known = true,
			.is_loaded = true,
			.size = size,
			.bytes = cursor_over(arena_copy(&file->cache->arena, bytes.at, size), size),
		};
		if (!file->generation)
			count_input(file->cache, size);
	}
	file->generation = file->cache->generation;
	container_close(image);
}

static void load_section(struct dwarf_file *file, enum dwarf_section section)
{
	struct section_view *view = &file->sections[section];

	view->bytes = container_section(file->image, name_of(file, section).text);
	view->size = cursor_left(&view->bytes);
	view->is_loaded = true;
}

static struct section_view *view_of(struct dwarf_file *file, enum dwarf_section section)
{
	struct section_view *view = &file->sections[section];

	if (!file->image && file->generation != file->cache->generation)
		copy_sections(file);
	if (view->is_known)
		return view;
	view->is_known = true;
	if (!container_extent(file->image, name_of(file, section).text, &view->file_offset, &view->size))
		load_section(file, section);
	count_input(file->cache, view->size);
	return view;
}

struct cursor dwarf_file_bytes(struct dwarf_file *file, enum dwarf_section section, u64 offset)
{
	struct section_view *view = view_of(file, section);

	if (!view->is_loaded)
		load_section(file, section);
	struct cursor bytes = view->bytes;

	cursor_take(&bytes, offset);
	return bytes;
}

const char *dwarf_file_text(struct dwarf_file *file, enum dwarf_section section, u64 offset)
{
	struct cursor bytes = dwarf_file_bytes(file, section, offset);
	const char *text = cursor_text(&bytes);

	return text && dwarf_cache_spend(file->cache, (size_t)((const char *)bytes.at - text) / 16) ? text
												    : NULL;
}

/* Up to `size` bytes: in `room` or, if that is NULL, in the cache. */
static struct cursor read_piece(struct dwarf_file *file, enum dwarf_section section, u64 offset, u64 size,
				void *room)
{
	const struct section_view *view = view_of(file, section);

	if (offset >= view->size)
		return cursor_over(NULL, 0);
	size = MIN(size, view->size - offset);
	if (view->is_loaded)
		return cursor_over(view->bytes.at + offset, size);
	if (!has_room(file->cache, size) || !dwarf_cache_spend(file->cache, size / 16))
		return cursor_over(NULL, 0);
	room = room ? room : arena_alloc(&file->cache->arena, size);
	return cursor_over(room, container_read(file->image, view->file_offset + offset, room, size));
}

static u64 take_length(struct cursor *cur, u8 *offset_sz)
{
	u64 length = cursor_u32(cur);

	*offset_sz = length == UINT32_MAX ? 8 : 4;
	return length == UINT32_MAX ? cursor_u64(cur) : length;
}

struct cursor dwarf_file_line_program(struct dwarf_file *file, u64 offset, u8 *offset_sz)
{
	u8 room[12];
	struct cursor head = read_piece(file, DEBUG_LINE, offset, sizeof(room), room);
	const u8 *start = head.at;
	u64 length = take_length(&head, offset_sz);

	return read_piece(file, DEBUG_LINE, offset + (u64)(head.at - start), length, NULL);
}

static bool read_header(struct unit *unit, struct cursor cur)
{
	const u8 *start = cur.at;
	u64 length = take_length(&cur, &unit->offset_sz);

	unit->size = length + (u64)(cur.at - start);
	u16 version = cursor_u16(&cur);

	unit->version = (u8)version;
	if (version >= 5) {
		unit->type = cursor_u8(&cur);
		unit->address_sz = cursor_u8(&cur);
		unit->abbrev_offset = cursor_number(&cur, unit->offset_sz);
	} else {
		unit->type = unit->section == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
		unit->abbrev_offset = cursor_number(&cur, unit->offset_sz);
		unit->address_sz = cursor_u8(&cur);
	}
	if (unit->type != DW_UT_compile && unit->type != DW_UT_partial)
		unit->id = cursor_u64(&cur);
	if (unit->type == DW_UT_type || unit->type == DW_UT_split_type)
		unit->type_offset = (u32)cursor_number(&cur, unit->offset_sz);
	unit->root_offset = (u32)(cur.at - start);
	return !cursor_overran(&cur) && version >= 2 && version <= 5 && length <= UINT32_MAX &&
	       unit->size >= unit->root_offset && (unit->address_sz == 4 || unit->address_sz == 8);
}

struct unit *dwarf_file_add_unit(struct dwarf_file *file, enum dwarf_section section, u64 offset)
{
	struct unit read = { .file = file, .section = section, .offset = offset };
	u8 room[HEADER_SZ_MAX];

	if (file->units.count == UNITS_MAX ||
	    !read_header(&read, read_piece(file, section, offset, sizeof(room), room)))
		return NULL;
	struct unit *unit = NEW(struct unit);

	*unit = read;
	array_push(&file->units, unit);
	if (unit->type_offset)
		map_put(&file->cache->type_units, unit->id, unit);
	return unit;
}

void dwarf_file_add_units(struct dwarf_file *file)
{
	const struct unit *unit;

	for (u64 at = 0; (unit = dwarf_file_add_unit(file, DEBUG_INFO, at));)
		at += unit->size;
	file->info_unit_count = file->units.count;
	for (u64 at = 0; (unit = dwarf_file_add_unit(file, DEBUG_TYPES, at));)
		at += unit->size;
}

struct unit *dwarf_file_unit_at(const struct dwarf_file *file, u64 offset)
{
	for (size_t low = 0, high = file ? file->info_unit_count : 0; low < high;) {
		size_t middle = (low + high) / 2;
		struct unit *unit = file->units.items[middle];

		if (offset - unit->offset < unit->size)
			return unit;
		if (offset < unit->offset)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}

void dwarf_file_release(struct dwarf_file *file)
{
	for (size_t i = 0; i < file->units.count; i++) {
		free(file->units.items[i]->functions.list.items);
		free(file->units.items[i]);
	}
	free(file->units.items);
}

static bool is_foreign_origin(const struct attribute_spec *spec)
{
	return (spec->name == DW_AT_abstract_origin || spec->name == DW_AT_specification) &&
	       (spec->form == DW_FORM_ref_addr || spec->form == DW_FORM_GNU_ref_alt ||
		spec->form == DW_FORM_ref_sup4 || spec->form == DW_FORM_ref_sup8);
}

static bool take_abbrev(struct cursor *cur, struct dwarf_cache *cache, struct abbrev *abbrev,
			struct abbrev_table *table)
{
	struct attribute_spec specs[SPECS_MAX];

	*abbrev = (struct abbrev){ .code = cursor_varint(cur) };
	if (!abbrev->code)
		return false;
	abbrev->tag = (u16)cursor_below(cur, UINT16_MAX + 1);
	abbrev->has_children = cursor_u8(cur);
	for (; abbrev->spec_count < SPECS_MAX; abbrev->spec_count++) {
		struct attribute_spec *spec = &specs[abbrev->spec_count];

		spec->name = (u16)cursor_below(cur, UINT16_MAX + 1);
		spec->form = (u16)cursor_below(cur, UINT16_MAX + 1);
		spec->constant = spec->form == DW_FORM_implicit_const ? cursor_sleb128(cur) : 0;
		if (!spec->name && !spec->form)
			break;
		table->refers_abroad |= is_foreign_origin(spec);
	}
	size_t size = abbrev->spec_count * sizeof(*specs);

	if (cursor_overran(cur) || abbrev->spec_count == SPECS_MAX || !has_room(cache, size) ||
	    !dwarf_cache_spend(cache, 1 + abbrev->spec_count))
		return false;
	abbrev->specs = memcpy(arena_alloc(&cache->arena, size), specs, size);
	return true;
}

static int compare_abbrevs(const void *first, const void *second)
{
	const struct abbrev *a = first, *b = second;

	return (a->code > b->code) - (a->code < b->code);
}

static const struct abbrev_table *load_abbrevs(struct dwarf_file *file, u64 offset)
{
	struct dwarf_cache *cache = file->cache;
	u64 key = hash_mix(hash_mix(0, (uintptr_t)file), offset);
	struct abbrev_table *table = map_get(&cache->abbrevs, key);
	ARRAY(struct abbrev) all = { 0 };
	struct abbrev abbrev;
	bool is_sorted = true;

	if (table)
		return table;
	table = arena_new(&cache->arena, 1, sizeof(*table));
	for (struct cursor cur = dwarf_file_bytes(file, DEBUG_ABBREV, offset);
	     all.count <= UINT16_MAX && take_abbrev(&cur, cache, &abbrev, table);) {
		is_sorted &= !all.count || all.items[all.count - 1].code < abbrev.code;
		array_push(&all, abbrev);
	}
	if (!is_sorted)
		qsort(all.items, all.count, sizeof(abbrev), compare_abbrevs);
	if (all.count)
		table->items = (void *)arena_copy(&cache->arena, all.items, all.count * sizeof(abbrev));
	table->count = all.count;
	free(all.items);
	/* One that was cut short for want of steps must not outlast this query. */
	if (cache->steps_left > 0)
		map_put(&cache->abbrevs, key, table);
	return table;
}

const struct abbrev *abbrev_find(const struct abbrev_table *table, u64 code)
{
	if (code - 1 < table->count && table->items[code - 1].code == code)
		return &table->items[code - 1];
	return table->count ? bsearch(&(struct abbrev){ .code = code }, table->items, table->count,
				      sizeof(struct abbrev), compare_abbrevs)
			    : NULL;
}

bool unit_load(struct unit *unit, u64 size)
{
	struct dwarf_cache *cache = unit->file->cache;

	size = MIN(size, unit->size);
	if (unit->generation == cache->generation && cursor_left(&unit->bytes) >= size)
		return true;
	unit->abbrevs = load_abbrevs(unit->file, unit->starts[DEBUG_ABBREV] + unit->abbrev_offset);
	unit->bytes = read_piece(unit->file, unit->section, unit->offset, size, NULL);
	unit->generation = cache->steps_left > 0 ? cache->generation : 0;
	return unit->generation && cursor_left(&unit->bytes) == size;
}
