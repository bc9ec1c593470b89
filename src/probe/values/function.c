#include "probe/values/function.h"

#include "symbols/dwarf/line_table.h"

#define LANGUAGE_C17 0x2c
#define LANGUAGE_CXX17 0x2a
#define LANGUAGE_CXX20 0x2b
#define NESTING_MAX 8

static bool is_in_c(const struct die *die)
{
	u64 language = die->unit->language;

	return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == LANGUAGE_C17;
}

/* With -g1 a function has neither types nor parameters, which would read as void f(void). */
static bool is_fully_described(const struct die *function)
{
	struct die child;

	if (is_in_c(function))
		return die_has(function, DW_AT_prototyped);
	switch (function->unit->language) {
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANGUAGE_CXX17:
	case LANGUAGE_CXX20:
		for (bool more = die_child(function, &child); more; more = die_next(&child))
			if (child.tag == DW_TAG_formal_parameter)
				return true;
		return die_has(function, DW_AT_type);
	default:
		return false;
	}
}

/* An instance may order its parameters as it likes. */
static bool find_instance(const struct die *function, const struct die *wanted, struct die *instance)
{
	for (bool more = die_child(function, instance); more; more = die_next(instance)) {
		struct die origin = die_origin(instance);

		if (instance->tag == DW_TAG_formal_parameter && die_is(&origin, wanted))
			return true;
	}
	return false;
}

static void list_parameters(struct signature *signature, const struct die *function, bool *is_open)
{
	struct die origin = die_origin(function), child, instance;

	for (bool more = die_child(&origin, &child); more && !*is_open; more = die_next(&child)) {
		*is_open = child.tag == DW_TAG_unspecified_parameters ||
			   child.tag == DW_TAG_GNU_formal_parameter_pack ||
			   signature->count == PARAMETERS_MAX;
		/* Go lists its results too. */
		if (*is_open || child.tag != DW_TAG_formal_parameter ||
		    die_number(&child, DW_AT_variable_parameter, 0))
			continue;
		bool has_instance = !die_is(&origin, function) && find_instance(function, &child, &instance);

		/* g++ lists what only some variants of a constructor or destructor take. */
		if (!has_instance && !die_is(&origin, function) && signature->count &&
		    die_has(&child, DW_AT_artificial))
			continue;
		signature->parameters[signature->count++] =
			(struct parameter){ .die = has_instance ? instance : child, .arg = -1 };
	}
}

/* What decides where a structure is returned. */
struct makeup {
	unsigned depth;
	bool has_non_integer, has_second_member;
	bool is_irregular; /* packed, or too deep to tell */
};

static bool note_member(void *context, const struct type_member *member)
{
	struct makeup *makeup = context;
	const struct type *type = &member->type;
	u64 aligned_bits = member->bit_count ? 0 : 8 * MIN(type->size, sizeof(u64));

	makeup->has_second_member |= member->bit_offset != 0;
	makeup->is_irregular |= (aligned_bits && member->bit_offset % aligned_bits) ||
				(type->kind == TYPE_FLOAT && type->size > sizeof(u64)) ||
				makeup->depth == NESTING_MAX;
	if (type->kind != TYPE_STRUCT) {
		makeup->has_non_integer |= !type_is_word(type);
	} else if (makeup->depth < NESTING_MAX) {
		makeup->depth++;
		type->reader->members(type, note_member, makeup);
		makeup->depth--;
	}
	return true;
}

/* C++ returns a class in memory if copying it takes more than its bytes. Only clang says which those are. */
static void read_structure_result(struct signature *signature, const struct die *function,
				  struct type *result)
{
	struct makeup makeup = { 0 };

	type_complete(result);
	result->reader->members(result, note_member, &makeup);
	u64 passing = die_number(&result->die, DW_AT_calling_convention,
				 is_in_c(function) ? DW_CC_pass_by_value : 0);
	bool is_small = result->size - 1 < CONVENTION_RESULT_SZ_MAX;
	bool may_be_vector = (result->size == 32 || result->size == 64) && !makeup.has_second_member;
	bool in_registers = is_small && passing == DW_CC_pass_by_value && !makeup.is_irregular;
	bool in_memory = passing == DW_CC_pass_by_reference ||
			 (result->size > CONVENTION_RESULT_SZ_MAX && !may_be_vector);

	if (convention.passes_result_address) {
		signature->is_typed = in_registers || in_memory;
		signature->arg_count = in_memory;
		signature->result = in_memory || !makeup.has_non_integer ? RESULT_RAW : RESULT_UNREADABLE;
	} else {
		signature->result = in_registers && !makeup.has_non_integer ? RESULT_RAW : RESULT_UNREADABLE;
	}
}

static void read_result(struct signature *signature, struct debuginfo *info, const struct die *function)
{
	struct type result = type_of_die(info, function);

	signature->is_typed = is_fully_described(function);
	if (!signature->is_typed) {
		signature->result = RESULT_RAW;
	} else if (type_is_word(&result) || result.kind == TYPE_VOID ||
		   (result.kind == TYPE_FLOAT && result.size <= sizeof(u64))) {
		signature->result = RESULT_TYPED;
	} else if (result.kind == TYPE_STRUCT) {
		read_structure_result(signature, function, &result);
	} else {
		signature->is_typed = !convention.passes_result_address;
		signature->result = RESULT_UNREADABLE;
	}
}

void signature_read(struct signature *signature, struct debuginfo *info, const struct die *function)
{
	unsigned floats = 0;
	bool is_open = false;

	signature->count = signature->arg_count = 0;
	list_parameters(signature, function, &is_open);
	read_result(signature, info, function);
	signature->is_complete = signature->is_typed && !is_open;
	for (u32 i = 0; signature->is_typed && i < signature->count; i++) {
		struct type type = type_of_die(info, &signature->parameters[i].die);

		if (type.kind == TYPE_FLOAT && type.size <= sizeof(u64) &&
		    ++floats <= CONVENTION_FLOAT_REGISTERS)
			continue;
		if (!type_is_word(&type)) {
			signature->is_complete = false;
			break;
		}
		signature->parameters[i].arg = (int)signature->arg_count++;
	}
}

const struct parameter *signature_arg(const struct signature *signature, int arg)
{
	for (u32 i = 0; i < signature->count; i++)
		if (signature->parameters[i].arg == arg)
			return &signature->parameters[i];
	return NULL;
}

/* In the caller's frame, where Microsoft's convention has room for the arguments that come in registers. */
static bool is_above_frame(const struct probed_frame *frame, const struct die *parameter)
{
	struct address_list list = die_locations(parameter, DW_AT_location);

	return frame->function.unit->is_by_gcc && address_list_next(&list) &&
	       cursor_u8(&list.expression) == DW_OP_fbreg && cursor_sleb128(&list.expression) >= 0;
}

static bool is_misplaced(const struct probed_frame *frame, const struct parameter *parameter)
{
	struct operand usual = convention_arg((u32)parameter->arg, false);
	struct pieces pieces;
	enum location_kind kind = location_of(frame, &parameter->die, &pieces);

	if (kind == LOCATION_UNSETTLED)
		return !usual.in_memory && is_above_frame(frame, &parameter->die);
	const struct formula *value =
		pieces.count == 1 && pieces.items->kind == PIECE_VALUE ? pieces.items->formula : NULL;

	return value && value->step.op == STEP_REGISTER && !value->step.operand &&
	       (usual.in_memory || value->step.word != operand_register_word(usual.base));
}

/* Where the first parameters are structures, the registers still show: no convention skips the first two. */
static bool skips_first_registers(const struct signature *signature, const struct probed_frame *frame)
{
	struct pieces pieces;

	if (!signature->count || signature->arg_count || !is_fully_described(&frame->function) ||
	    location_of(frame, &signature->parameters->die, &pieces) != LOCATION_KNOWN)
		return false;
	const struct formula *first = pieces.items->formula;

	if (!first || first->step.op != STEP_REGISTER)
		return false;
	for (u32 i = 2; i < ARCH_ARG_REGISTERS; i++)
		if (first->step.word == operand_register_word(convention_arg(i, false).base))
			return true;
	return false;
}

bool signature_is_unusual(const struct signature *signature, const struct probed_frame *frame)
{
	if (is_fully_described(&frame->function) &&
	    die_number(&frame->function, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		return true;
	for (u32 i = 0; i < signature->count; i++)
		if (signature->parameters[i].arg >= 0 && is_misplaced(frame, &signature->parameters[i]))
			return true;
	return skips_first_registers(signature, frame);
}

/* clang marks it. gcc begins a second row there, which in optimized code is at the entry itself. */
u64 function_prologue_end(const struct die *function, u64 entry)
{
	const struct line_table *table = line_table_with_rows(function->unit);
	const struct line_row *rows = table->rows.items;
	size_t first = line_table_first_from(table, entry), count = table->rows.count;
	u64 end = entry;

	for (struct address_list list = die_ranges(function); address_list_next(&list);)
		if (entry >= list.start && entry < list.end)
			end = list.end;
	while (first < count && rows[first].address == entry && rows[first].ends_sequence)
		first++;
	for (size_t i = first; i < count && rows[i].address < end && !function->unit->is_by_gcc; i++)
		if (rows[i].ends_prologue)
			return rows[i].address;
	return first + 1 < count && rows[first + 1].address < end ? rows[first + 1].address : entry;
}

bool function_is_unoptimized(const struct die *function)
{
	struct attribute location;
	struct die die = *function;
	bool has_slot = false;

	for (int depth = 0; die_walk(&die, &depth);) {
		if (die.tag != DW_TAG_formal_parameter && die.tag != DW_TAG_variable)
			continue;
		bool is_slot = location_is_fixed_slot(&die);

		if (!is_slot && die_attribute(&die, DW_AT_location, &location) &&
		    (!attribute_is_block(&location) || die.tag == DW_TAG_formal_parameter))
			return false;
		has_slot |= is_slot;
	}
	return has_slot;
}
