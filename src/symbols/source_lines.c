/*
 * libdw's own searches need .debug_aranges, which clang leaves out, and walk a whole unit for each address.
 * So units are indexed here, and each unit's functions when it is first needed.
 */
#include "symbols/source_lines.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/cursor.h"
#include "base/map.h"
#include "symbols/ranges.h"

#define NESTING_MAX 128

struct source_lines {
	Dwarf *dwarf;
	struct ranges units;	      /* the numbers are offsets of entries */
	struct map functions;	      /* a unit's offset to its struct ranges */
	ARRAY(struct cursor) entries; /* the sections that hold them */
};

/*
 * libdw 0.188 hands out, and itself measures, strings that run off the end of their section. So a table of
 * strings is given its last NUL here, and a string inside an entry is checked by runs_off().
 */
static void bound_strings(struct source_lines *lines, Dwarf *dwarf)
{
	Elf *elf = dwarf_getelf(dwarf);
	GElf_Ehdr file;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; gelf_getehdr(elf, &file) && (section = elf_nextscn(elf, section));) {
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(elf, file.e_shstrndx, header.sh_name)
					   : NULL;
		bool has_strings =
			name && (!fnmatch("*debug_*str", name, 0) || !fnmatch("*debug_*str.dwo", name, 0));
		bool has_entries = name && (strstr(name, "debug_info") || strstr(name, "debug_types"));
		Elf_Data *data = has_strings || has_entries ? elf_getdata(section, NULL) : NULL;

		if (!data || !data->d_buf || !data->d_size)
			continue;
		if (has_strings)
			((char *)data->d_buf)[data->d_size - 1] = '\0';
		else
			array_push(&lines->entries, cursor_over(data->d_buf, data->d_size));
	}
}

static bool runs_off(const struct source_lines *lines, const Dwarf_Attribute *attribute)
{
	if (!attribute || attribute->form != DW_FORM_string)
		return false;
	for (size_t i = 0; i < lines->entries.count; i++) {
		struct cursor rest = lines->entries.items[i];

		cursor_take(&rest, (uintptr_t)attribute->valp - (uintptr_t)rest.at);
		if (memchr(rest.at, '\0', cursor_left(&rest)))
			return false;
	}
	return true;
}

static void add_ranges(struct ranges *ranges, Dwarf_Die *entry)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
		ranges_add(ranges, start, end, dwarf_dieoffset(entry));
}

struct source_lines *source_lines_new(Dwarf *dwarf)
{
	struct source_lines *lines = NEW(struct source_lines);
	Dwarf_Die unit;
	size_t header_sz;

	lines->dwarf = dwarf;
	bound_strings(lines, dwarf);
	bound_strings(lines, dwarf_getalt(dwarf));
	/* Not dwarf_get_units: it can open .dwo files, by paths that the target chose. */
	for (Dwarf_Off at = 0, next; !dwarf_nextcu(dwarf, at, &next, &header_sz, NULL, NULL, NULL); at = next)
		if (dwarf_offdie(dwarf, at + header_sz, &unit))
			add_ranges(&lines->units, &unit);
	ranges_sort(&lines->units);
	return lines;
}

static void free_ranges(void *ranges)
{
	free(((struct ranges *)ranges)->list.items);
	free(ranges);
}

void source_lines_free(struct source_lines *lines)
{
	if (!lines)
		return;
	free(lines->units.list.items);
	free(lines->entries.items);
	map_free(&lines->functions, free_ranges);
	free(lines);
}

static void add_functions(struct ranges *functions, Dwarf_Die *parent, unsigned depth)
{
	Dwarf_Die entry;

	if (depth == NESTING_MAX || dwarf_child(parent, &entry))
		return;
	do {
		int tag = dwarf_tag(&entry);

		if (tag == DW_TAG_subprogram)
			add_ranges(functions, &entry);
		/* A lambda's code is described inside its type, inside the function that makes it. */
		if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module ||
		    tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
		    tag == DW_TAG_lexical_block)
			add_functions(functions, &entry, depth + 1);
	} while (!dwarf_siblingof(&entry, &entry));
}

static bool find_function(struct source_lines *lines, Dwarf_Die *unit, u64 address, Dwarf_Die *function)
{
	struct ranges *functions = map_get(&lines->functions, dwarf_dieoffset(unit));

	if (!functions) {
		functions = NEW(struct ranges);
		add_functions(functions, unit, 0);
		ranges_sort(functions);
		map_put(&lines->functions, dwarf_dieoffset(unit), functions);
	}
	const struct range *range = ranges_find(functions, address);

	return range && dwarf_offdie(lines->dwarf, range->number, function);
}

bool source_lines_function(struct source_lines *lines, u64 address, Dwarf_Die *function)
{
	const struct range *range = ranges_find(&lines->units, address);
	Dwarf_Die unit;

	return range && dwarf_offdie(lines->dwarf, range->number, &unit) &&
	       find_function(lines, &unit, address, function);
}

/* Moves `scope` to the block or inlined call directly inside it that holds `address`. */
static bool descend(Dwarf_Die *scope, u64 address)
{
	if (dwarf_child(scope, scope))
		return false;
	do {
		int tag = dwarf_tag(scope);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(scope, address) > 0)
			return true;
	} while (!dwarf_siblingof(scope, scope));
	return false;
}

static const char *text_of(const struct source_lines *lines, Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute room, *attribute = dwarf_attr_integrate(entry, name, &room);

	return runs_off(lines, attribute) ? NULL : dwarf_formstring(attribute);
}

/* In C a linkage name is an alias, such as glibc's __GI_read. */
static const char *function_name(const struct source_lines *lines, Dwarf_Die *entry)
{
	const char *name = text_of(lines, entry, DW_AT_linkage_name);

	if (!name)
		name = text_of(lines, entry, DW_AT_MIPS_linkage_name);
	return name && name[0] == '_' && (name[1] == 'Z' || name[1] == 'R')
		       ? name
		       : text_of(lines, entry, DW_AT_name);
}

static void place_call(struct source_place *place, Dwarf_Die *unit, Dwarf_Die *call)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return;
	place->file = dwarf_filesrc(files, file, NULL, NULL);
	place->line = (u32)line;
}

size_t source_lines_at(struct source_lines *lines, u64 address, struct source_place places[INLINED_DEPTH_MAX])
{
	const struct range *range = ranges_find(&lines->units, address);
	struct source_place *place = places + INLINED_DEPTH_MAX - 1;
	Dwarf_Die unit, scope;
	Dwarf_Attribute attribute;
	int number = 0;

	if (!range || !dwarf_offdie(lines->dwarf, range->number, &unit) ||
	    runs_off(lines, dwarf_attr(&unit, DW_AT_comp_dir, &attribute)))
		return 0;
	const char *directory = text_of(lines, &unit, DW_AT_comp_dir);

	*place = (struct source_place){ .directory = directory };
	if (find_function(lines, &unit, address, &scope)) {
		place->function = function_name(lines, &scope);
		while (place > places && descend(&scope, address)) {
			if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
				continue;
			place_call(place, &unit, &scope);
			*--place = (struct source_place){ .function = function_name(lines, &scope),
							  .directory = directory };
		}
	}
	Dwarf_Line *line = place > places ? dwarf_getsrc_die(&unit, address) : NULL;

	if (line && !dwarf_lineno(line, &number) && number > 0) {
		place->file = dwarf_linesrc(line, NULL, NULL);
		place->line = (u32)number;
	}
	size_t count = (size_t)(places + INLINED_DEPTH_MAX - place);

	memmove(places, place, count * sizeof(*place));
	return count;
}
