#include "symbols/dwarf/split.h"

#include <limits.h>
#include <stdlib.h>

#define COLUMNS_MAX 8

static struct dwarf_file *add_file(struct split_files *split)
{
	struct dwarf_file *file = NEW(struct dwarf_file);

	file->cache = split->cache;
	file->is_split = true;
	array_push(&split->files, file);
	return file;
}

/* DEBUG_SECTION_COUNT for one that is not read. */
static enum dwarf_section section_of_column(u32 column, bool is_gnu)
{
	switch (column) {
	case 1:
		return DEBUG_INFO;
	case 2:
		return DEBUG_TYPES;
	case 3:
		return DEBUG_ABBREV;
	case 5:
		return is_gnu ? DEBUG_LOC : DEBUG_LOCLISTS;
	case 6:
		return DEBUG_STR_OFFSETS;
	case 8:
		return is_gnu ? DEBUG_SECTION_COUNT : DEBUG_RNGLISTS;
	default:
		return DEBUG_SECTION_COUNT;
	}
}

/* An index is a hash table of ids and rows, and then each row's offset in each section. */
static void read_index(struct split_files *split, struct dwarf_file *file, struct cursor index)
{
	bool is_gnu = cursor_u32(&index) == 2;
	u64 column_count = cursor_u32(&index), row_count = cursor_u32(&index),
	    slot_count = cursor_u32(&index);
	struct cursor ids = cursor_take(&index, 8 * slot_count), rows = cursor_take(&index, 4 * slot_count);
	struct cursor columns = cursor_take(&index, 4 * column_count);

	while (!cursor_overran(&index) && column_count <= COLUMNS_MAX && cursor_left(&ids)) {
		u64 id = cursor_u64(&ids), row = cursor_u32(&rows);
		struct cursor names = columns, offsets = index;
		u32 starts[DEBUG_SECTION_COUNT + 1] = { 0 };
		enum dwarf_section home = DEBUG_INFO;

		if (!row || row > row_count)
			continue;
		for (cursor_take(&offsets, 4 * column_count * (row - 1)); cursor_left(&names);) {
			enum dwarf_section section = section_of_column(cursor_u32(&names), is_gnu);

			starts[section] = cursor_u32(&offsets);
			home = section == DEBUG_TYPES ? section : home;
		}
		struct unit *unit = dwarf_file_add_unit(file, home, starts[home]);

		if (unit)
			memcpy(unit->starts, starts, sizeof(unit->starts));
		if (unit && !unit->type_offset)
			map_put(&split->packaged, id, unit);
	}
}

static void open_package(struct split_files *split)
{
	char *path = memory_format("%s.dwp", split->program_path);

	split->sought_package = true;
	split->package = container_open(split->root, path);
	if (!split->package && split->root)
		split->package = container_open(NULL, path);
	free(path);
	if (!split->package)
		return;
	struct dwarf_file *file = add_file(split);

	file->image = split->package;
	read_index(split, file, container_section(split->package, ".debug_cu_index"));
	read_index(split, file, container_section(split->package, ".debug_tu_index"));
}

/* Releases `path`. */
static struct unit *find_in(struct split_files *split, const char *root, char *path, u64 id)
{
	struct dwarf_file *file = add_file(split);

	file->root = root;
	file->path = arena_copy(&split->paths, path, strlen(path));
	free(path);
	dwarf_file_add_units(file);
	for (size_t i = 0; i < file->info_unit_count; i++) {
		struct unit *unit = file->units.items[i];

		if (!unit->type_offset && unit_prepare(unit) && unit->id == id)
			return unit;
	}
	if (!file->units.count) {
		split->files.count--;
		free(file);
	}
	return NULL;
}

/* Where it was compiled, or beside the program; as the target sees that, and then as we do. */
static struct unit *find_own_file(struct split_files *split, struct unit *skeleton, const struct die *root)
{
	const char *name = die_text(root, DW_AT_dwo_name) ?: die_text(root, DW_AT_GNU_dwo_name);
	const char *directory = die_text(root, DW_AT_comp_dir), *program = split->program_path;
	const char *roots[] = { split->root, NULL };
	int beside_sz = (int)(basename(program) - program);
	struct unit *found = NULL;

	if (!name || strnlen(name, PATH_MAX) == PATH_MAX ||
	    (directory && strnlen(directory, PATH_MAX) == PATH_MAX))
		return NULL;
	for (size_t i = !split->root; i < COUNT_OF(roots) && !found; i++) {
		char *built = *name == '/' || !directory ? memory_format("%s", name)
							 : memory_format("%s/%s", directory, name);

		found = find_in(split, roots[i], built, skeleton->id);
		if (!found)
			found = find_in(split, roots[i],
					memory_format("%.*s%s", beside_sz, program, basename(name)),
					skeleton->id);
	}
	if (!found && !split->missing)
		split->missing = arena_copy(&split->paths, name, strlen(name));
	return found;
}

struct unit *split_files_resolve(struct split_files *split, struct unit *unit)
{
	struct die root;

	if (!unit->sought_split && die_root(unit, &root) && unit->is_skeleton) {
		unit->sought_split = true;
		if (!split->sought_package)
			open_package(split);
		struct unit *found = map_get(&split->packaged, unit->id) ?: find_own_file(split, unit, &root);

		if (found && !found->skeleton) {
			found->skeleton = unit;
			unit->split = found;
		}
	}
	return unit->split ? unit->split : unit;
}

void split_files_release(struct split_files *split)
{
	for (size_t i = 0; i < split->files.count; i++) {
		dwarf_file_release(split->files.items[i]);
		free(split->files.items[i]);
	}
	free(split->files.items);
	map_free(&split->packaged, NULL);
	arena_free(&split->paths);
	container_close(split->package);
}
