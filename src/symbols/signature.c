#include "symbols/signature.h"

#include <dwarf.h>

#define FLOAT_REGISTERS 8
#define CHILDREN_MAX 4096

static struct scalar scalar_of_base(Dwarf_Die *type)
{
	Dwarf_Attribute attribute;
	Dwarf_Word encoding = DW_ATE_signed;
	int size = dwarf_bytesize(type);

	dwarf_formudata(dwarf_attr(type, DW_AT_encoding, &attribute), &encoding);
	if (size < 1 || size > 8 || encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float)
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	if (encoding == DW_ATE_float)
		return (struct scalar){ .kind = SCALAR_FLOAT, .size = (u8)size };
	bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;

	return (struct scalar){ .kind = is_signed ? SCALAR_SIGNED : SCALAR_UNSIGNED, .size = (u8)size };
}

/* Of a parameter, or of what a function returns. */
static struct scalar scalar_of(Dwarf_Die *entry)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type, beneath;

	if (!dwarf_attr_integrate(entry, DW_AT_type, &attribute))
		return (struct scalar){ .kind = SCALAR_VOID };
	if (!dwarf_formref_die(&attribute, &type) || dwarf_peel_type(&type, &type))
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	switch (dwarf_tag(&type)) {
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return (struct scalar){ .kind = SCALAR_POINTER, .size = 8 };
	case DW_TAG_enumeration_type:
		if (dwarf_formref_die(dwarf_attr(&type, DW_AT_type, &attribute), &beneath) &&
		    !dwarf_peel_type(&beneath, &beneath))
			return scalar_of_base(&beneath);
		return scalar_of_base(&type);
	case DW_TAG_base_type:
		return scalar_of_base(&type);
	default:
		return (struct scalar){ .kind = SCALAR_UNKNOWN };
	}
}

/* With -g1 a function has neither types nor parameters, which would read as void f(void). */
static bool is_fully_described(Dwarf_Die *function)
{
	Dwarf_Die unit, parameter;

	if (!dwarf_diecu(function, &unit, NULL, NULL))
		return false;
	switch (dwarf_srclang(&unit)) {
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
		return dwarf_hasattr_integrate(function, DW_AT_prototyped);
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
		return dwarf_hasattr_integrate(function, DW_AT_type) ||
		       (!dwarf_child(function, &parameter) &&
			dwarf_tag(&parameter) == DW_TAG_formal_parameter);
	default:
		return false;
	}
}

struct signature signature_find(struct binary *binary, u64 address)
{
	struct signature signature = { 0 };
	Dwarf_Die function, child;
	unsigned floats = 0, children = 0;

	if (!binary_describe_function(binary, address, &function) || !is_fully_described(&function) ||
	    dwarf_hasattr_integrate(&function, DW_AT_calling_convention))
		return signature;
	signature.result = scalar_of(&function);
	/* A structure may be returned through a hidden first argument. */
	if (signature.result.kind == SCALAR_UNKNOWN)
		return signature;
	for (int ended = dwarf_child(&function, &child); !ended; ended = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);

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
