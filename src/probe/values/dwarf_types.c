#include <stdio.h>
#include <stdlib.h>

#include "probe/values/type.h"
#include "symbols/dwarf/search.h"

#define NESTING_MAX 16

static struct type read_type(struct debuginfo *info, struct die die, u32 dimension, unsigned depth);

static struct type type_in(struct debuginfo *info, const struct die *die, unsigned depth)
{
	struct die type;

	if (!die_has(die, DW_AT_type))
		return (struct type){ .kind = TYPE_VOID };
	if (depth > NESTING_MAX || !die_reference(die, DW_AT_type, &type))
		return (struct type){ .kind = TYPE_OTHER };
	return read_type(info, type, 0, depth + 1);
}

struct type type_of_die(struct debuginfo *info, const struct die *die)
{
	return type_in(info, die, 0);
}

static bool find_dimension(const struct die *array, u32 dimension, struct die *range)
{
	for (bool more = die_child(array, range); more; more = die_next(range))
		if (range->tag == DW_TAG_subrange_type && !dimension--)
			return true;
	return false;
}

static struct type target_within(const struct type *type, unsigned depth)
{
	struct die range;

	if (type->kind == TYPE_ARRAY && depth <= NESTING_MAX &&
	    find_dimension(&type->die, type->dimension + 1, &range))
		return read_type(type->info, type->die, type->dimension + 1, depth + 1);
	return type_in(type->info, &type->die, depth);
}

static struct type target(const struct type *type)
{
	return target_within(type, 0);
}

static void full_name(const struct type *type, struct buffer *out)
{
	die_add_full_name(&type->die, out);
}

struct definition_search {
	struct buffer wanted, name;
	struct die found;
};

static bool offer_definition(void *context, const struct die *die)
{
	struct definition_search *search = context;

	if (!die_has(die, DW_AT_byte_size))
		return true;
	search->name.size = 0;
	die_add_full_name(die, &search->name);
	if (!strcmp(buffer_text(&search->name), buffer_text(&search->wanted)))
		search->found = *die;
	return !search->found.unit;
}

static void complete(struct type *type)
{
	struct definition_search search = { 0 };

	if (die_has(&type->die, DW_AT_byte_size))
		return;
	char *name = memory_format("%s", die_text(&type->die, DW_AT_name) ?: "");

	*strchrnul(name, '<') = '\0';
	die_add_full_name(&type->die, &search.wanted);
	debuginfo_search(type->info, name,
			 type->die.tag == DW_TAG_union_type ? DW_TAG_union_type : DW_TAG_class_type,
			 DW_TAG_structure_type, offer_definition, &search);
	if (search.found.unit)
		*type = read_type(type->info, search.found, 0, 0);
	buffer_free(&search.wanted);
	buffer_free(&search.name);
	free(name);
}

/* False where that takes the object to find out, as for a virtual base class. */
static bool find_member_offset(const struct die *die, u64 *offset)
{
	struct attribute attribute;

	*offset = 0;
	if (!die_own_attribute(die, DW_AT_data_member_location, &attribute))
		return true;
	*offset = attribute.number;
	if (!attribute_is_block(&attribute))
		return true;
	u8 op = cursor_u8(&attribute.bytes);

	*offset = cursor_varint(&attribute.bytes);
	return op == DW_OP_plus_uconst && !cursor_left(&attribute.bytes);
}

static bool read_member(struct debuginfo *info, const struct die *die, struct type_member *member)
{
	u64 offset;

	if ((die->tag != DW_TAG_member && die->tag != DW_TAG_inheritance) ||
	    die_has(die, DW_AT_declaration) || !find_member_offset(die, &offset))
		return false;
	member->type = type_of_die(info, die);
	member->name = die_text(die, DW_AT_name) ?: "";
	member->bit_count = (u32)die_number(die, DW_AT_bit_size, 0);
	member->bit_offset = die_number(die, DW_AT_data_bit_offset, 8 * offset);
	/* The older form counts from the top of the word that holds the field. */
	if (die_has(die, DW_AT_bit_offset))
		member->bit_offset += 8 * die_number(die, DW_AT_byte_size, member->type.size) -
				      die_number(die, DW_AT_bit_offset, 0) - member->bit_count;
	return true;
}

static void members(const struct type *type, member_fn *found, void *context)
{
	struct type_member member;
	struct die child;

	for (bool more = die_child(&type->die, &child); more; more = die_next(&child))
		if (read_member(type->info, &child, &member) && !found(context, &member))
			return;
}

static void enumerators(const struct type *type, enumerator_fn *found, void *context)
{
	struct die child;

	for (bool more = die_child(&type->die, &child); more; more = die_next(&child))
		if (child.tag == DW_TAG_enumerator && !found(context, die_text(&child, DW_AT_name) ?: "",
							     die_number(&child, DW_AT_const_value, 0)))
			return;
}

static const struct type_reader dwarf_reader = {
	.target = target,
	.complete = complete,
	.members = members,
	.enumerators = enumerators,
	.full_name = full_name,
};

static void read_base(struct type *type)
{
	u64 encoding = die_number(&type->die, DW_AT_encoding, DW_ATE_signed);

	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	if (encoding == DW_ATE_boolean)
		type->kind = TYPE_BOOL;
	else if (encoding == DW_ATE_float)
		type->kind = TYPE_FLOAT;
	else if (encoding != DW_ATE_complex_float && encoding != DW_ATE_decimal_float)
		type->kind = TYPE_INTEGER;
}

static bool is_constant(const struct die *die, u16 name)
{
	struct attribute attribute;
	struct die variable;

	return die_attribute(die, name, &attribute) && !attribute_is_block(&attribute) &&
	       !die_reference(die, name, &variable);
}

static void read_array(struct type *type, unsigned depth)
{
	struct die range;

	type->kind = TYPE_ARRAY;
	if (!find_dimension(&type->die, type->dimension, &range))
		return;
	if (is_constant(&range, DW_AT_count))
		type->count = die_number(&range, DW_AT_count, 0);
	else if (is_constant(&range, DW_AT_upper_bound))
		type->count = die_number(&range, DW_AT_upper_bound, 0) + 1;
	type->size = type->count * target_within(type, depth).size;
}

static bool only_qualifies(u16 tag)
{
	return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
	       tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

static struct type read_type(struct debuginfo *info, struct die die, u32 dimension, unsigned depth)
{
	const char *alias = NULL;

	for (int i = 0; only_qualifies(die.tag) || die_has(&die, DW_AT_signature); i++) {
		u16 next = only_qualifies(die.tag) ? DW_AT_type : DW_AT_signature;

		if (die.tag == DW_TAG_typedef)
			alias = die_text(&die, DW_AT_name);
		if (!die_has(&die, next))
			return (struct type){ .kind = TYPE_VOID };
		if (i == DIE_DEPTH_MAX || !die_reference(&die, next, &die))
			return (struct type){ .kind = TYPE_OTHER };
	}
	struct type type = {
		.kind = TYPE_OTHER,
		.size = die_number(&die, DW_AT_byte_size, 0),
		.reader = &dwarf_reader,
		.info = info,
		.die = die,
		.dimension = dimension,
	};

	(void)snprintf(type.name, sizeof(type.name), "%.*s", TYPE_NAME_SZ - 1, die_text(&die, DW_AT_name) ?: alias ?: "");
	switch (die.tag) {
	case DW_TAG_base_type:
		read_base(&type);
		break;
	case DW_TAG_enumeration_type:
		read_base(&type);
		type.kind = TYPE_ENUM;
		if (die_has(&die, DW_AT_type))
			type.is_signed = type_in(info, &die, depth).is_signed;
		break;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		type.kind = die.tag == DW_TAG_pointer_type ? TYPE_POINTER : TYPE_REFERENCE;
		type.size = sizeof(void *);
		break;
	case DW_TAG_array_type:
		read_array(&type, depth);
		break;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		type.kind = TYPE_STRUCT;
		break;
	default:
		break;
	}
	return type;
}
