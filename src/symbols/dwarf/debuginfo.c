/* clang leaves .debug_aranges out, so units are indexed here, and each one's functions when first needed. */
#include "symbols/dwarf/debuginfo.h"

#include <stdlib.h>

#define NAME_SZ_MAX 4096

struct debuginfo *debuginfo_new(const struct image *image, const struct image *shared, const char *root,
				const char *path)
{
	struct debuginfo *info = NEW(struct debuginfo);

	info->cache.generation = 1;
	info->file = (struct dwarf_file){ .cache = &info->cache, .image = image };
	info->shared = (struct dwarf_file){ .cache = &info->cache, .image = shared };
	info->split = (struct split_files){ .cache = &info->cache, .root = root, .program_path = path };
	debuginfo_begin(info);
	dwarf_file_add_units(&info->file);
	if (shared) {
		info->file.shared = &info->shared;
		dwarf_file_add_units(&info->shared);
	}
	if (info->file.units.count)
		return info;
	debuginfo_free(info);
	return NULL;
}

void debuginfo_free(struct debuginfo *info)
{
	if (!info)
		return;
	split_files_release(&info->split);
	dwarf_file_release(&info->file);
	dwarf_file_release(&info->shared);
	dwarf_cache_free(&info->cache);
	free(info->code.list.items);
	free(info);
}

void debuginfo_begin(struct debuginfo *info)
{
	dwarf_cache_refill(&info->cache);
}

bool debuginfo_gave_up(const struct debuginfo *info)
{
	return info->cache.steps_left <= 0;
}

struct unit *debuginfo_unit(struct debuginfo *info, size_t index)
{
	if (index >= info->file.units.count)
		return NULL;
	return split_files_resolve(&info->split, info->file.units.items[index]);
}

static void add_ranges(struct ranges *ranges, const struct die *die, u64 number)
{
	for (struct address_list list = die_ranges(die); address_list_next(&list);)
		ranges_add(ranges, list.start, list.end, number);
}

struct unit *debuginfo_unit_at(struct debuginfo *info, u64 address)
{
	struct die root;

	if (!info->is_indexed) {
		for (size_t i = 0; i < info->file.info_unit_count; i++) {
			if (die_root(info->file.units.items[i], &root))
				add_ranges(&info->code, &root, i);
			dwarf_cache_trim(&info->cache);
		}
		ranges_sort(&info->code);
		info->is_indexed = true;
	}
	const struct range *range = ranges_find(&info->code, address);

	return range ? debuginfo_unit(info, range->number) : NULL;
}

/* A lambda's code is described inside its type, inside the function that makes it, so all is walked. */
static void index_functions(struct unit *unit)
{
	struct die die;
	int depth = 0;

	unit->has_functions = true;
	for (bool more = die_root(unit, &die); more; more = die_walk(&die, &depth))
		if (die.tag == DW_TAG_subprogram)
			add_ranges(&unit->functions, &die, die.offset);
	ranges_sort(&unit->functions);
}

bool debuginfo_function_at(struct debuginfo *info, u64 address, struct die *function)
{
	struct unit *unit = debuginfo_unit_at(info, address);

	if (unit && !unit->has_functions)
		index_functions(unit);
	const struct range *range = unit ? ranges_find(&unit->functions, address) : NULL;

	return range && die_at(unit, range->number, function);
}

/* A block without ranges only groups names, and may have code further in. */
static bool descend_once(struct scopes *scopes, u64 address, bool blocks_only)
{
	struct attribute unused;
	struct die child;

	if (scopes->count == DIE_DEPTH_MAX)
		return false;
	for (bool more = die_child(&scopes->items[scopes->count - 1], &child); more;
	     more = die_next(&child)) {
		bool is_block = child.tag == DW_TAG_lexical_block;

		if (!is_block && (blocks_only || child.tag != DW_TAG_inlined_subroutine))
			continue;
		scopes->items[scopes->count++] = child;
		if (die_covers(&child, address))
			return true;
		if (is_block && !die_own_attribute(&child, DW_AT_low_pc, &unused) &&
		    !die_own_attribute(&child, DW_AT_ranges, &unused) &&
		    descend_once(scopes, address, blocks_only))
			return true;
		scopes->count--;
	}
	return false;
}

void scopes_descend(struct scopes *scopes, u64 address, bool blocks_only)
{
	while (scopes->count && descend_once(scopes, address, blocks_only))
		continue;
}

void debuginfo_scopes_at(struct debuginfo *info, u64 address, struct scopes *scopes)
{
	scopes->count = debuginfo_function_at(info, address, scopes->items);
	scopes_descend(scopes, address, false);
}

void scopes_between(const struct die *outer, const struct die *inner, struct scopes *scopes)
{
	struct die child;

	scopes->items[0] = *outer;
	scopes->count = outer->unit == inner->unit;
	for (struct die *last = scopes->items; scopes->count && !die_is(last, inner); scopes->count++) {
		if (scopes->count == DIE_DEPTH_MAX || !die_child(last, &child) ||
		    child.offset > inner->offset) {
			scopes->count = 0;
			return;
		}
		/* Entries lie in order, so the last child that starts no later than `inner` holds it. */
		*++last = child;
		while (child.offset < inner->offset && die_next(&child) && child.offset <= inner->offset)
			*last = child;
	}
}

static void find_ancestors(const struct die *die, struct scopes *scopes)
{
	struct die root;

	scopes->count = 0;
	if (die_root(die->unit, &root))
		scopes_between(&root, die, scopes);
}

bool die_is_local(const struct die *die)
{
	struct scopes around;

	find_ancestors(die, &around);
	for (size_t i = 0; i + 1 < around.count; i++)
		if (around.items[i].tag == DW_TAG_subprogram)
			return true;
	return false;
}

static bool is_in_c(const struct die *die)
{
	u16 language = die->unit->language;

	return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
	       language == DW_LANG_C11;
}

void die_add_full_name(const struct die *die, struct buffer *out)
{
	struct die declared = die_origin(die);
	struct scopes around = { .count = 0 };

	die_reference(&declared, DW_AT_specification, &declared);
	if (!is_in_c(&declared))
		find_ancestors(&declared, &around);
	for (size_t i = 1; i + 1 < around.count; i++) {
		const char *name = die_text(&around.items[i], DW_AT_name);

		if (name || around.items[i].tag == DW_TAG_namespace)
			buffer_printf(out, "%.*s::", NAME_SZ_MAX, name ?: "(anonymous namespace)");
	}
	buffer_printf(out, "%.*s", NAME_SZ_MAX, die_text(die, DW_AT_name) ?: "");
}
