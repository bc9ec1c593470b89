#include "symbols/signature.h"

#include "symbols/dwarf/debuginfo.h"

#define FLOAT_REGISTERS 8
#define CHILDREN_MAX 4096

static struct scalar scalar_of_base(struct die *type)
{
	u64 encoding = die_number(type, DW_AT_encoding, DW_ATE_signed),
	    size = die_number(type, DW_AT_byte_size, 0);

	if (size < 1 || size > 8 || encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float)
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	if (encoding == DW_ATE_float)
		return (struct scalar){ .kind = SCALAR_FLOAT, .size = (u8)size };
	bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;

	return (struct scalar){ .kind = is_signed ? SCALAR_SIGNED : SCALAR_UNSIGNED, .size = (u8)size };
}

static bool peel(struct die *type)
{
	for (int i = 0; i < DIE_DEPTH_MAX; i++) {
		if (type->tag != DW_TAG_typedef && type->tag != DW_TAG_const_type &&
		    type->tag != DW_TAG_volatile_type && type->tag != DW_TAG_restrict_type &&
		    type->tag != DW_TAG_atomic_type)
			return true;
		if (!die_reference(type, DW_AT_type, type))
			break;
	}
	return false;
}

/* Of a parameter, or of what a function returns. */
static struct scalar scalar_of(struct die *entry)
{
	struct die type, beneath;

	if (!die_has(entry, DW_AT_type))
		return (struct scalar){ .kind = SCALAR_VOID };
	if (!die_reference(entry, DW_AT_type, &type) || !peel(&type))
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	switch (type.tag) {
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return (struct scalar){ .kind = SCALAR_POINTER, .size = 8 };
	case DW_TAG_enumeration_type:
		if (die_reference(&type, DW_AT_type, &beneath) && peel(&beneath))
			return scalar_of_base(&beneath);
		return scalar_of_base(&type);
	case DW_TAG_base_type:
		return scalar_of_base(&type);
	default:
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	}
}

/* With -g1 a function has neither types nor parameters, which would read as void f(void). */
static bool is_fully_described(struct die *function)
{
	struct die parameter;

	switch (function->unit->language) {
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
		return die_has(function, DW_AT_prototyped);
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
		return die_has(function, DW_AT_type) ||
		       (die_child(function, &parameter) && parameter.tag == DW_TAG_formal_parameter);
	default:
		return false;
	}
}

struct signature signature_find(struct binary *binary, u64 address)
{
	struct signature signature = { 0 };
	struct die function, child;
	unsigned floats = 0, children = 0;

	struct debuginfo *info = binary_debuginfo(binary);

	if (info)
		debuginfo_begin(info);
	if (!info || !debuginfo_function_at(info, address, &function) || !is_fully_described(&function) ||
	    die_has(&function, DW_AT_calling_convention))
		return signature;
	signature.result = scalar_of(&function);
	/* A structure may be returned through a hidden first argument. */
	if (signature.result.kind == SCALAR_UNKNOWN)
		return signature;
	for (bool more = die_child(&function, &child); more; more = die_next(&child)) {
		int tag = child.tag;

		if (tag == DW_TAG_unspecified_parameters || tag == DW_TAG_GNU_formal_parameter_pack ||
		    ++children > CHILDREN_MAX)
			return signature;
		if (tag != DW_TAG_formal_parameter)
			continue;
		struct scalar arg = scalar_of(&child);

		if (arg.kind == SCALAR_FLOAT && ++floats <= FLOAT_REGISTERS)
			continue;
		if (arg.kind < SCALAR_SIGNED || arg.kind == SCALAR_FLOAT ||
		    signature.count == SIGNATURE_ARGS_MAX)
			return signature;
		signature.args[signature.count++] = arg;
	}
	signature.is_complete = true;
	return signature;
}
