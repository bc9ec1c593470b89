#include "symbols/dwarf/lists.h"

#define LLE_GNU_VIEW_PAIR 9

static struct address_list open_list(const struct attribute *attribute, enum list_format format,
				     enum dwarf_section section)
{
	struct unit *unit = attribute->unit;
	struct dwarf_file *file = unit->file;
	u64 offset = attribute->number;

	if (attribute->form == DW_FORM_rnglistx || attribute->form == DW_FORM_loclistx) {
		u64 base = section == DEBUG_RNGLISTS ? unit->rnglists_base : unit->loclists_base;
		struct cursor slot = dwarf_file_bytes(
			file, section, unit->starts[section] + base + offset * unit->offset_sz);

		offset = base + cursor_number(&slot, unit->offset_sz);
		format = cursor_overran(&slot) ? LIST_ENDED : format;
	}
	if (format == LIST_RANGES && unit->skeleton) {
		file = unit->skeleton->file;
		offset += unit->skeleton->split_ranges_base;
	}
	return (struct address_list){
		.unit = unit,
		.format = format,
		.cur = dwarf_file_bytes(file, section, unit->starts[section] + offset),
		.base = unit_home(unit)->base_address,
	};
}

struct address_list die_ranges(const struct die *die)
{
	struct address_list list = { .unit = die->unit };
	struct attribute attribute;

	if (die_own_attribute(die, DW_AT_ranges, &attribute))
		return die->unit->version >= 5 ? open_list(&attribute, LIST_RNGLISTS, DEBUG_RNGLISTS)
					       : open_list(&attribute, LIST_RANGES, DEBUG_RANGES);
	if (!die_own_attribute(die, DW_AT_low_pc, &attribute) ||
	    !attribute_address(&attribute, &list.start) || !die_own_attribute(die, DW_AT_high_pc, &attribute))
		return list;
	if (!attribute_address(&attribute, &list.end))
		list.end = list.start + attribute.number;
	list.format = LIST_SINGLE;
	return list;
}

struct address_list die_locations(const struct die *die, u16 name)
{
	struct attribute attribute;

	if (!die_attribute(die, name, &attribute))
		return (struct address_list){ .unit = die->unit };
	if (attribute_is_block(&attribute))
		return (struct address_list){
			.unit = attribute.unit,
			.format = LIST_SINGLE,
			.end = UINT64_MAX,
			.expression = attribute.bytes,
		};
	if (attribute.unit->version >= 5)
		return open_list(&attribute, LIST_LOCLISTS, DEBUG_LOCLISTS);
	return open_list(&attribute, attribute.unit->skeleton ? LIST_SPLIT_LOC : LIST_LOC, DEBUG_LOC);
}

/* These return whether they took an item, and make the cursor fail at the end. */
static bool take_old_item(struct address_list *list)
{
	u8 size = list->unit->address_sz;
	u64 start = cursor_number(&list->cur, size), end = cursor_number(&list->cur, size);

	if (!start && !end)
		cursor_fail(&list->cur);
	if (start == (size == sizeof(u32) ? UINT32_MAX : UINT64_MAX)) {
		list->base = end;
		return false;
	}
	list->start = list->base + start;
	list->end = list->base + end;
	return true;
}

static u64 take_indexed(struct address_list *list)
{
	u64 address;

	if (!unit_address(list->unit, cursor_varint(&list->cur), &address))
		cursor_fail(&list->cur);
	return address;
}

static bool take_item(struct address_list *list)
{
	struct cursor *cur = &list->cur;
	u8 size = list->unit->address_sz;
	unsigned kind = cursor_u8(cur);

	/* The kinds of ranges are those of locations, but for the default location in their midst. */
	if (list->format == LIST_RNGLISTS && kind >= DW_RLE_base_address)
		kind++;
	switch (kind) {
	case DW_LLE_base_addressx:
		list->base = take_indexed(list);
		return false;
	case DW_LLE_base_address:
		list->base = cursor_number(cur, size);
		return false;
	case DW_LLE_startx_endx:
		list->start = take_indexed(list);
		list->end = take_indexed(list);
		return true;
	case DW_LLE_startx_length:
		list->start = take_indexed(list);
		list->end =
			list->start + (list->format == LIST_SPLIT_LOC ? cursor_u32(cur) : cursor_varint(cur));
		return true;
	case DW_LLE_offset_pair:
		list->start = list->base + cursor_varint(cur);
		list->end = list->base + cursor_varint(cur);
		return true;
	case DW_LLE_start_end:
		list->start = cursor_number(cur, size);
		list->end = cursor_number(cur, size);
		return true;
	case DW_LLE_start_length:
		list->start = cursor_number(cur, size);
		list->end = list->start + cursor_varint(cur);
		return true;
	case DW_LLE_default_location:
		cursor_sized(cur);
		return false;
	case LLE_GNU_VIEW_PAIR:
		cursor_varint(cur);
		cursor_varint(cur);
		return false;
	default:
		cursor_fail(cur);
		return false;
	}
}

bool address_list_next(struct address_list *list)
{
	enum list_format format = list->format;
	struct cursor *cur = &list->cur;

	if (format <= LIST_SINGLE) {
		list->format = LIST_ENDED;
		return format == LIST_SINGLE;
	}
	while (!cursor_overran(cur) && dwarf_cache_spend(list->unit->file->cache, 1)) {
		if (!(format == LIST_RANGES || format == LIST_LOC ? take_old_item(list) : take_item(list)))
			continue;
		if (format >= LIST_LOC)
			list->expression = cursor_take(cur, format == LIST_LOCLISTS ? cursor_varint(cur)
										    : cursor_u16(cur));
		return !cursor_overran(cur);
	}
	return false;
}

bool die_covers(const struct die *die, u64 address)
{
	for (struct address_list list = die_ranges(die); address_list_next(&list);)
		if (address >= list.start && address < list.end)
			return true;
	return false;
}

bool die_entry_address(const struct die *die, u64 *address)
{
	struct address_list list = die_ranges(die);
	struct attribute attribute;
	bool has_entry = die_own_attribute(die, DW_AT_entry_pc, &attribute);

	if (has_entry && attribute_address(&attribute, address))
		return true;
	if (!address_list_next(&list))
		return false;
	*address = list.start + (has_entry ? attribute.number : 0);
	return true;
}
