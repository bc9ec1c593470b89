#include "symbols/dwarf/die.h"

#define ROOT_SZ_MAX 8192
#define ORIGINS_MAX 8

/* For each form of a fixed size, that size. */
static const u8 form_sizes[DW_FORM_addrx4 + 1] = {
	[DW_FORM_data1] = 1,	[DW_FORM_data2] = 2,	[DW_FORM_data4] = 4,	[DW_FORM_data8] = 8,
	[DW_FORM_ref1] = 1,	[DW_FORM_ref2] = 2,	[DW_FORM_ref4] = 4,	[DW_FORM_ref8] = 8,
	[DW_FORM_strx1] = 1,	[DW_FORM_strx2] = 2,	[DW_FORM_strx3] = 3,	[DW_FORM_strx4] = 4,
	[DW_FORM_addrx1] = 1,	[DW_FORM_addrx2] = 2,	[DW_FORM_addrx3] = 3,	[DW_FORM_addrx4] = 4,
	[DW_FORM_ref_sup4] = 4, [DW_FORM_ref_sup8] = 8, [DW_FORM_ref_sig8] = 8, [DW_FORM_flag] = 1,
};

static void take_by_size(struct cursor *cur, u8 size, struct attribute *attribute)
{
	/* Constant sizes make single loads of the commonest forms. */
	attribute->number = size == 1	? cursor_u8(cur)
			    : size == 4 ? cursor_u32(cur)
					: cursor_number(cur, size);
}

bool attribute_take(struct unit *unit, struct cursor *cur, u16 form, struct attribute *attribute)
{
	if (form == DW_FORM_indirect)
		form = (u16)cursor_below(cur, UINT16_MAX);
	*attribute = (struct attribute){ .unit = unit, .form = form };
	switch (form) {
	case DW_FORM_addr:
		take_by_size(cur, unit->address_sz, attribute);
		break;
	case DW_FORM_ref_addr:
		take_by_size(cur, unit->version == 2 ? unit->address_sz : unit->offset_sz, attribute);
		break;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		take_by_size(cur, unit->offset_sz, attribute);
		break;
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		attribute->number = cursor_varint(cur);
		break;
	case DW_FORM_sdata:
		attribute->number = (u64)cursor_sleb128(cur);
		break;
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		attribute->number = 1;
		break;
	case DW_FORM_string:
		attribute->bytes = cursor_take(cur, strnlen((const char *)cur->at, cursor_left(cur)) + 1);
		dwarf_cache_spend(unit->file->cache, cursor_left(&attribute->bytes) / 16);
		break;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		attribute->bytes = cursor_sized(cur);
		break;
	case DW_FORM_block1:
	case DW_FORM_block2:
	case DW_FORM_block4:
		take_by_size(cur, form == DW_FORM_block1 ? 1 : form == DW_FORM_block2 ? 2 : 4, attribute);
		attribute->bytes = cursor_take(cur, attribute->number);
		break;
	case DW_FORM_data16:
		attribute->bytes = cursor_take(cur, 16);
		break;
	default:
		if (form < COUNT_OF(form_sizes) && form_sizes[form])
			take_by_size(cur, form_sizes[form], attribute);
		else
			cursor_fail(cur);
	}
	return !cursor_overran(cur);
}

bool attribute_is_block(const struct attribute *attribute)
{
	return attribute->bytes.at && attribute->form != DW_FORM_string;
}

struct unit *unit_home(struct unit *unit)
{
	return unit->skeleton ? unit->skeleton : unit;
}

bool unit_address(struct unit *unit, u64 index, u64 *address)
{
	struct unit *home = unit_home(unit);
	struct cursor cur =
		dwarf_file_bytes(home->file, DEBUG_ADDR, home->addr_base + index * home->address_sz);

	*address = cursor_number(&cur, home->address_sz);
	return !cursor_overran(&cur);
}

bool attribute_address(const struct attribute *attribute, u64 *address)
{
	u16 form = attribute->form;

	*address = attribute->number;
	if (form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
	    (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4))
		return unit_address(attribute->unit, attribute->number, address);
	return form == DW_FORM_addr;
}

static const char *indexed_text(struct unit *unit, u64 index)
{
	u64 at = unit->starts[DEBUG_STR_OFFSETS] + unit->str_offsets_base + index * unit->offset_sz;
	struct cursor cur = dwarf_file_bytes(unit->file, DEBUG_STR_OFFSETS, at);
	u64 offset = cursor_number(&cur, unit->offset_sz);

	return cursor_overran(&cur) ? NULL : dwarf_file_text(unit->file, DEBUG_STR, offset);
}

const char *attribute_text(const struct attribute *attribute)
{
	struct dwarf_file *file = attribute->unit->file;

	switch (attribute->form) {
	case DW_FORM_string:
		return (const char *)attribute->bytes.at;
	case DW_FORM_strp:
		return dwarf_file_text(file, DEBUG_STR, attribute->number);
	case DW_FORM_line_strp:
		return dwarf_file_text(file, DEBUG_LINE_STR, attribute->number);
	case DW_FORM_strp_sup:
	case DW_FORM_GNU_strp_alt:
		return file->shared ? dwarf_file_text(file->shared, DEBUG_STR, attribute->number) : NULL;
	case DW_FORM_strx:
	case DW_FORM_strx1 ... DW_FORM_strx4:
	case DW_FORM_GNU_str_index:
		return indexed_text(attribute->unit, attribute->number);
	default:
		return NULL;
	}
}

/* Leaves `cur` at the entry's attributes. NULL at the end of a list of children, and on damage. */
static const struct abbrev *open_entry(struct unit *unit, u64 offset, struct cursor *cur)
{
	const struct abbrev *abbrev = NULL;

	*cur = cursor_over(NULL, 0);
	if (unit_load(unit, offset == unit->root_offset ? ROOT_SZ_MAX : UINT64_MAX))
		*cur = unit->bytes;
	cursor_take(cur, offset);
	u64 code = cursor_varint(cur);

	if (code && !(abbrev = abbrev_find(unit->abbrevs, code)))
		cursor_fail(cur);
	if (dwarf_cache_spend(unit->file->cache, 1 + (abbrev ? abbrev->spec_count / 8 : 0)))
		return abbrev;
	cursor_fail(cur);
	return NULL;
}

static bool find_entry(struct unit *unit, u64 offset, struct die *die)
{
	struct cursor cur;
	const struct abbrev *abbrev = open_entry(unit, offset, &cur);

	if (abbrev)
		*die = (struct die){ .unit = unit, .offset = (u32)offset, .tag = abbrev->tag };
	return abbrev;
}

bool die_own_attribute(const struct die *die, u16 name, struct attribute *attribute)
{
	struct cursor cur;
	const struct abbrev *abbrev = open_entry(die->unit, die->offset, &cur);
	u16 index = 0;

	while (abbrev && index < abbrev->spec_count && abbrev->specs[index].name != name)
		index++;
	if (!abbrev || index == abbrev->spec_count)
		return false;
	for (u16 i = 0; i <= index; i++)
		if (!attribute_take(die->unit, &cur, abbrev->specs[i].form, attribute))
			return false;
	if (attribute->form == DW_FORM_implicit_const)
		attribute->number = (u64)abbrev->specs[index].constant;
	return true;
}

static u64 own_number(const struct die *die, u16 name, u64 otherwise)
{
	struct attribute attribute;

	return die_own_attribute(die, name, &attribute) ? attribute.number : otherwise;
}

bool unit_prepare(struct unit *unit)
{
	struct attribute attribute;
	struct die root;

	if (unit->is_prepared || !find_entry(unit, unit->root_offset, &root))
		return unit->is_prepared;
	unit->is_prepared = true;
	/* The tables of a split unit start right behind their headers. */
	u64 length_sz = unit->offset_sz == 8 ? 12 : 4;
	bool has_headers = unit->file->is_split && unit->version >= 5;

	unit->str_offsets_base = own_number(&root, DW_AT_str_offsets_base, has_headers ? length_sz + 4 : 0);
	unit->rnglists_base = own_number(&root, DW_AT_rnglists_base, has_headers ? length_sz + 8 : 0);
	unit->loclists_base = own_number(&root, DW_AT_loclists_base, has_headers ? length_sz + 8 : 0);
	unit->addr_base = own_number(&root, DW_AT_addr_base, own_number(&root, DW_AT_GNU_addr_base, 0));
	unit->split_ranges_base = own_number(&root, DW_AT_GNU_ranges_base, 0);
	unit->id = own_number(&root, DW_AT_GNU_dwo_id, unit->id);
	unit->language = (u16)own_number(&root, DW_AT_language, 0);
	unit->line_offset = own_number(&root, DW_AT_stmt_list, UINT64_MAX);
	unit->has_lines = unit->line_offset != UINT64_MAX && !unit->file->is_split;
	unit->is_skeleton =
		!unit->file->is_split && (die_own_attribute(&root, DW_AT_dwo_name, &attribute) ||
					  die_own_attribute(&root, DW_AT_GNU_dwo_name, &attribute));
	if (die_own_attribute(&root, DW_AT_low_pc, &attribute))
		attribute_address(&attribute, &unit->base_address);
	const char *producer =
		die_own_attribute(&root, DW_AT_producer, &attribute) ? attribute_text(&attribute) : NULL;

	unit->is_by_gcc = producer && !strncmp(producer, "GNU ", 4);
	return true;
}

bool die_at(struct unit *unit, u64 offset, struct die *die)
{
	return unit && offset >= unit->root_offset && unit_prepare(unit) && find_entry(unit, offset, die);
}

bool die_root(struct unit *unit, struct die *root)
{
	return unit && die_at(unit, unit->root_offset, root);
}

struct extent {
	u64 end;     /* of the entry itself; 0 on damage */
	u64 sibling; /* or 0 */
	bool is_null, has_children;
};

static struct extent measure(struct unit *unit, u64 offset)
{
	struct cursor cur;
	const struct abbrev *abbrev = open_entry(unit, offset, &cur);
	struct extent extent = { .is_null = !abbrev, .has_children = abbrev && abbrev->has_children };
	struct attribute attribute;

	for (u16 i = 0; abbrev && i < abbrev->spec_count; i++)
		if (attribute_take(unit, &cur, abbrev->specs[i].form, &attribute) &&
		    abbrev->specs[i].name == DW_AT_sibling && attribute.form != DW_FORM_ref_addr)
			extent.sibling = attribute.number;
	extent.end = cursor_overran(&cur) ? 0 : (u64)(cur.at - unit->bytes.at);
	return extent;
}

bool die_child(const struct die *parent, struct die *child)
{
	struct extent extent = measure(parent->unit, parent->offset);

	return extent.end && extent.has_children && find_entry(parent->unit, extent.end, child);
}

bool die_next(struct die *die)
{
	u64 at = die->offset, depth = 0;

	do {
		struct extent extent = measure(die->unit, at);
		bool skips = extent.sibling >= extent.end;

		if (!extent.end || (extent.is_null && !depth--))
			return false;
		depth += extent.has_children && !skips;
		at = skips ? extent.sibling : extent.end;
	} while (depth);
	return find_entry(die->unit, at, die);
}

bool die_walk(struct die *die, int *depth)
{
	struct extent extent = measure(die->unit, die->offset);

	for (*depth += extent.has_children; extent.end && *depth > 0; --*depth) {
		if (find_entry(die->unit, extent.end, die))
			return true;
		extent = measure(die->unit, extent.end);
	}
	return false;
}

static bool die_in_file(struct dwarf_file *file, u64 offset, struct die *die)
{
	struct unit *unit = dwarf_file_unit_at(file, offset);

	return unit && die_at(unit, offset - unit->offset, die);
}

static bool follow(const struct attribute *attribute, struct die *target)
{
	struct unit *unit = attribute->unit;

	switch (attribute->form) {
	case DW_FORM_ref1 ... DW_FORM_ref_udata:
		return die_at(unit, attribute->number, target);
	case DW_FORM_ref_addr:
		return die_in_file(unit->file, attribute->number, target);
	case DW_FORM_ref_sup4:
	case DW_FORM_ref_sup8:
	case DW_FORM_GNU_ref_alt:
		return die_in_file(unit->file->shared, attribute->number, target);
	case DW_FORM_ref_sig8:
		unit = map_get(&unit->file->cache->type_units, attribute->number);
		return unit && die_at(unit, unit->type_offset, target);
	default:
		return false;
	}
}

static bool step_to(struct die *die, u16 name)
{
	struct attribute attribute;

	return die_own_attribute(die, name, &attribute) && follow(&attribute, die);
}

bool die_attribute(const struct die *die, u16 name, struct attribute *attribute)
{
	struct die at = *die;

	for (int i = 0; i < ORIGINS_MAX; i++) {
		if (die_own_attribute(&at, name, attribute))
			return true;
		if (!step_to(&at, DW_AT_abstract_origin) && !step_to(&at, DW_AT_specification))
			break;
	}
	return false;
}

bool die_has(const struct die *die, u16 name)
{
	struct attribute attribute;

	return die_attribute(die, name, &attribute);
}

u64 die_number(const struct die *die, u16 name, u64 otherwise)
{
	struct attribute attribute;

	return die_attribute(die, name, &attribute) && !attribute.bytes.at ? attribute.number : otherwise;
}

const char *die_text(const struct die *die, u16 name)
{
	struct attribute attribute;

	return die_attribute(die, name, &attribute) ? attribute_text(&attribute) : NULL;
}

bool die_reference(const struct die *die, u16 name, struct die *target)
{
	struct attribute attribute;

	return die_attribute(die, name, &attribute) && follow(&attribute, target);
}

struct die die_origin(const struct die *die)
{
	struct die origin = *die;

	for (int i = 0; i < ORIGINS_MAX && step_to(&origin, DW_AT_abstract_origin);)
		i++;
	return origin;
}

/* In C a linkage name is an alias, such as glibc's __GI_read. */
const char *die_symbol_name(const struct die *die)
{
	const char *name = die_text(die, DW_AT_linkage_name);

	if (!name)
		name = die_text(die, DW_AT_MIPS_linkage_name);
	return name && name[0] == '_' && (name[1] == 'Z' || name[1] == 'R') ? name
									    : die_text(die, DW_AT_name);
}
