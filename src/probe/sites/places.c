#include "probe/sites/places.h"

#include <stdlib.h>

#include "probe/sites/statements.h"
#include "symbols/demangle.h"
#include "symbols/dwarf/search.h"

#define SOURCES_MAX 1024

/* Takes out each . and each .. with what it undoes. */
static void tidy_path(char *path)
{
	char *start = path + (*path == '/'), *to = start;

	for (const char *at = start, *end; *at; at = end + (*end == '/')) {
		end = strchrnul(at, '/');
		size_t size = (size_t)(end - at);
		bool goes_up = size == 2 && at[0] == '.' && at[1] == '.';

		if (goes_up && to > start) {
			while (to > start && *--to != '/')
				continue;
		} else if (size && !goes_up && (size > 1 || *at != '.')) {
			if (to > start)
				*to++ = '/';
			to = (char *)memmove(to, at, size) + size;
		}
	}
	*to = '\0';
}

/* To be freed. */
static char *whole_path(const struct line_table *table, const char *path)
{
	const char *directory = *path == '/' || !table->directory ? "" : table->directory;
	/* DWARF 5 has the directory of the compilation among the others, where it may be relative too. */
	bool is_repeated = *directory != '/' && !strncmp(path, directory, strlen(directory));
	char *whole = memory_format("%s%s%s", is_repeated ? "" : directory,
				    *directory && !is_repeated ? "/" : "", path);

	tidy_path(whole);
	return whole;
}

static bool ends_with_path(const char *path, const char *end)
{
	size_t size = strlen(path), end_sz = strlen(end);

	return size >= end_sz && !strcmp(path + size - end_sz, end) &&
	       (size == end_sz || path[size - end_sz - 1] == '/');
}

/* Releases `path`. Returns one more than its index among the sources, or 0 if there are too many. */
static size_t number_source(struct places *places, char *path)
{
	size_t index = 0;

	while (index < places->sources.count && strcmp(places->sources.items[index].path, path) != 0)
		index++;
	if (index == places->sources.count && index < SOURCES_MAX)
		array_push(&places->sources,
			   (struct source_match){ .path = arena_copy(&places->arena, path, strlen(path)) });
	free(path);
	return index < SOURCES_MAX ? index + 1 : 0;
}

/* For each of the table's files, its number as above if it ends with `file`. NULL if none does. */
static size_t *match_files(struct places *places, struct line_table *table, const char *file)
{
	size_t *numbers = NULL;

	for (size_t i = 0; i < table->file_count; i++) {
		if (!table->files[i].name || strcmp(basename(table->files[i].name), basename(file)) != 0 ||
		    !dwarf_cache_spend(table->unit->file->cache, 1 + places->sources.count))
			continue;
		char *path = whole_path(table, line_table_path(table, i));

		if (!ends_with_path(path, file)) {
			free(path);
			continue;
		}
		numbers = numbers ? numbers : memory_new(table->file_count, sizeof(*numbers));
		numbers[i] = number_source(places, path);
	}
	return numbers;
}

/* Returns whether the unit has the line. */
static bool survey_unit(struct places *places, struct unit *unit, const char *file, u32 line)
{
	size_t *numbers = match_files(places, line_table_of(unit), file);
	const struct line_table *table = numbers ? line_table_with_rows(unit) : NULL;
	bool has_line = false;

	for (size_t i = 0; table && i < table->rows.count; i++) {
		const struct line_row *row = &table->rows.items[i];

		if (!row->is_statement || row->ends_sequence || row->file >= table->file_count ||
		    !numbers[row->file])
			continue;
		struct source_match *source = &places->sources.items[numbers[row->file] - 1];

		if (row->line == line)
			source->has_line = has_line = true;
		else if (row->line < line)
			source->before = MAX(source->before, row->line);
		else if (!source->after || row->line < source->after)
			source->after = row->line;
	}
	free(numbers);
	return has_line;
}

/* kernel/signal.c means the one nearest the top, not arch/x86/kernel/signal.c. */
static bool lies_below_another(const struct places *places, const char *path, const char *file)
{
	for (size_t i = 0; strchr(file, '/') && i < places->sources.count; i++) {
		const char *other = places->sources.items[i].path;

		if (strlen(other) < strlen(path) && !strncmp(path, other, strlen(other) - strlen(file)))
			return true;
	}
	return false;
}

/* The only source that is meant and has the line, or NULL. Those that are not meant are dropped. */
static const char *settle_source(struct places *places, const char *file)
{
	const char *path = NULL;
	size_t count = 0;

	for (size_t i = places->sources.count; i--;) {
		struct source_match *source = &places->sources.items[i];

		if (lies_below_another(places, source->path, file))
			*source = places->sources.items[--places->sources.count];
		else if (source->has_line && ++count)
			path = source->path;
	}
	return count == 1 ? path : NULL;
}

static void search_unit(struct places *places, struct binary *binary, struct unit *unit, const char *path,
			u32 line)
{
	struct line_table *table = line_table_with_rows(unit);
	size_t *numbers = match_files(places, table, path);
	bool *is_wanted = memory_new(table->file_count + 1, sizeof(*is_wanted));

	for (size_t i = 0; numbers && i < table->file_count; i++)
		is_wanted[i] = numbers[i] && !strcmp(places->sources.items[numbers[i] - 1].path, path);
	statements_find(places, binary,
			&(struct line_rows){ .table = table, .is_wanted = is_wanted, .line = line });
	free(is_wanted);
	free(numbers);
}

void places_of_line(struct places *places, struct binary *binary, const char *file, u32 line)
{
	struct debuginfo *info = binary_debuginfo(binary);
	char *wanted = memory_format("%s", file);
	ARRAY(struct unit *) units = { 0 };

	tidy_path(wanted);
	if (info)
		debuginfo_begin(info);
	for (size_t i = 0; info && i < info->file.info_unit_count; i++) {
		struct unit *unit = info->file.units.items[i];

		/* These share the line table of the unit that they were made from. */
		if (!unit->type_offset && unit->type != DW_UT_partial &&
		    survey_unit(places, unit, wanted, line))
			array_push(&units, unit);
		dwarf_cache_trim(&info->cache);
	}
	const char *path = settle_source(places, wanted);

	/* Indexing the addresses trims the cache, so it must not come in the middle of a unit. */
	if (path)
		debuginfo_unit_at(info, 0);
	for (size_t i = 0; path && i < units.count; i++) {
		search_unit(places, binary, units.items[i], path, line);
		dwarf_cache_trim(&info->cache);
	}
	free(units.items);
	free(wanted);
}

struct function_search {
	struct places *places;
	struct debuginfo *info;
	const char *name;
	struct map names; /* the hash of an origin to its name, or to "" if that does not fit */
};

static const char *fitting_name(struct function_search *search, const struct die *die)
{
	struct die origin = die_origin(die);
	u64 key = hash_mix(origin.offset, (uintptr_t)origin.unit);
	const char *known = map_get(&search->names, key), *symbol = die_symbol_name(die) ?: "";
	struct buffer name = { 0 };

	if (known)
		return *known ? known : NULL;
	if (symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R'))
		demangle(&name, symbol);
	else
		die_add_full_name(die, &name);
	bool fits = function_name_fits(search->name, buffer_text(&name));

	known = arena_copy(&search->places->arena, name.data, fits ? name.size : 0);
	map_put(&search->names, key, (void *)known);
	buffer_free(&name);
	return fits ? known : NULL;
}

/* gcc cuts a function in two and inlines one half into the other, as a call at its declaration. */
static bool is_other_half(const struct die *function, const struct die *call)
{
	struct scopes around;

	if (die_number(call, DW_AT_call_line, 0) != die_number(call, DW_AT_decl_line, 0) ||
	    die_number(call, DW_AT_call_column, 0) != die_number(call, DW_AT_decl_column, 0))
		return false;
	scopes_between(function, call, &around);
	for (size_t i = around.count ? around.count - 1 : 0; i--;) {
		struct die outer = die_origin(&around.items[i]), inner = die_origin(call);

		if (around.items[i].tag != DW_TAG_lexical_block)
			return die_is(&outer, &inner);
	}
	return false;
}

static bool offer_instance(void *context, const struct die *die)
{
	struct function_search *search = context;
	struct place place = { .instance = *die, .is_entry = true };
	struct die function;

	/* What the linker has dropped lies in no function. */
	if (die_entry_address(die, &place.address) && (place.name = fitting_name(search, die)) &&
	    debuginfo_function_at(search->info, place.address, &function) && function.unit == die->unit &&
	    (die->tag == DW_TAG_subprogram || !is_other_half(&function, die)))
		array_push(&search->places->list, place);
	return true;
}

/* DWARF has a function under its last part, without a template's arguments. To be freed. */
static char *own_name_of(const char *name)
{
	const char *start = name, *end = NULL;
	int depth = 0;

	for (const char *at = name;
	     *at && (depth || strncmp(at, "operator", strlen("operator")) != 0 || at != start); at++) {
		if (!depth && at > start && (*at == '<' || !strncmp(at, "[abi:", strlen("[abi:"))))
			end = end ? end : at;
		depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
		if (!depth && at[0] == ':' && at[1] == ':') {
			start = ++at + 1;
			end = NULL;
		}
	}
	return memory_format("%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start);
}

void places_of_function(struct places *places, struct binary *binary, const char *name, bool and_whole)
{
	struct function_search search = { .places = places, .info = binary_debuginfo(binary), .name = name };

	if (!search.info)
		return;
	char *own_name = own_name_of(name);

	debuginfo_begin(search.info);
	/* Indexing the addresses trims the cache, so it must not come in the middle of a unit. */
	debuginfo_unit_at(search.info, 0);
	debuginfo_search(search.info, own_name, DW_TAG_inlined_subroutine,
			 and_whole ? DW_TAG_subprogram : DW_TAG_inlined_subroutine, offer_instance, &search);
	map_free(&search.names, NULL);
	free(own_name);
}

const char *places_declaration(struct places *places, const struct die *instance, u32 *line)
{
	struct attribute file;
	const char *path = die_path(instance, DW_AT_decl_file);

	*line = (u32)die_number(instance, DW_AT_decl_line, 0);
	if (!path || !*line || !die_attribute(instance, DW_AT_decl_file, &file))
		return NULL;
	char *whole = whole_path(line_table_of(file.unit), path);

	path = arena_copy(&places->arena, whole, strlen(whole));
	free(whole);
	return path;
}

void places_free(struct places *places)
{
	free(places->list.items);
	free(places->sources.items);
	arena_free(&places->arena);
	*places = (struct places){ 0 };
}
