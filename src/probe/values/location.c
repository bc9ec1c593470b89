/* An expression is run here on formulas instead of numbers. One that branches cannot be read. */
#include "probe/values/location.h"

#include "probe/convention.h"
#include "symbols/got.h"

#define STACK_MAX 16
#define PIECES_MAX 32
#define OPS_MAX 256
#define NESTING_MAX 2

struct evaluation {
	const struct probed_frame *frame;
	struct unit *unit;
	unsigned depth;
	const struct formula *stack[STACK_MAX];
	size_t count;
	struct piece piece; /* the present one */
	bool is_empty;	    /* it has had no operation yet */
	bool is_lost;	    /* it needs a value that is gone */
	bool is_narrow;	    /* the top has a type of under 64 bits, whose arithmetic would wrap */
	bool is_broken;	    /* nothing from here on can be understood */
	struct piece pieces[PIECES_MAX];
	size_t piece_count;
};

static struct pieces evaluate(const struct probed_frame *frame, struct unit *unit, struct cursor expression,
			      unsigned depth);
static enum location_kind locate(const struct probed_frame *frame, const struct die *variable, unsigned depth,
				 struct pieces *pieces);

const struct formula *frame_relocate(const struct probed_frame *frame, u64 address)
{
	if (frame->in_kernel)
		return formula_constant(frame->arena, address + frame->slide);
	return formula_apply(frame->arena, STEP_ADD, formula_register(frame->arena, operand_site_register()),
			     address - frame->site);
}

const struct formula *frame_address_of(const struct probed_frame *frame, u64 address)
{
	const struct image *image = binary_image(frame->binary);
	GElf_Shdr header;

	if (frame->in_kernel) {
		/* Each CPU has its own copy of these, elsewhere. */
		bool is_per_cpu = image_section(image, ".data..percpu", &header) &&
				  address - header.sh_addr < header.sh_size;

		return is_per_cpu || (s64)address >= 0 ? NULL : frame_relocate(frame, address);
	}
	u64 slot = got_slot_of_variable(image, NULL, address);

	if (slot)
		return formula_load(frame->arena, frame_relocate(frame, slot), sizeof(void *));
	return address ? frame_relocate(frame, address) : NULL;
}

static const struct formula *dwarf_register(const struct probed_frame *frame, u64 number, s64 offset)
{
	return formula_apply(frame->arena, STEP_ADD,
			     formula_register(frame->arena, operand_register_from_dwarf(number)),
			     (u64)offset);
}

const struct formula *frame_cfa(const struct probed_frame *frame)
{
	const struct unwind_rule *rule = binary_rule_at(frame->binary, frame->pc, frame->arena);

	if (!rule)
		return NULL;
	const Dwarf_Op *ops = rule->frame.ops;

	if (!rule->frame.op_count)
		return dwarf_register(frame, rule->frame.number, rule->frame.offset);
	/* A function that aligns its stack keeps the address in its frame. */
	if (rule->frame.op_count == 2 && ops[0].atom >= DW_OP_breg0 && ops[0].atom <= DW_OP_breg31 &&
	    ops[1].atom == DW_OP_deref)
		return formula_load(frame->arena,
				    dwarf_register(frame, ops->atom - DW_OP_breg0, (s64)ops->number),
				    sizeof(void *));
	return NULL;
}

/*
 * At an entry the first that starts there counts, even if it is empty: later ones follow statements without
 * code.
 */
static bool find_expression(const struct probed_frame *frame, const struct die *die, u16 name,
			    struct address_list *list)
{
	for (*list = die_locations(die, name); address_list_next(list);)
		if ((frame->pc >= list->start && frame->pc < list->end) ||
		    (frame->at_any_entry && list->start == frame->pc && die->tag == DW_TAG_formal_parameter))
			return true;
	return false;
}

static const struct formula *frame_base(const struct probed_frame *frame, unsigned depth)
{
	struct address_list list;

	if (depth > NESTING_MAX || !frame->function.unit ||
	    !find_expression(frame, &frame->function, DW_AT_frame_base, &list))
		return NULL;
	struct pieces base = evaluate(frame, list.unit, list.expression, NESTING_MAX + 1);

	return base.count == 1 ? base.items->formula : NULL;
}

const struct formula *frame_thread_local(const struct probed_frame *frame, const struct formula *offset)
{
	s64 start;

	if (frame->in_kernel || !convention_thread_locals(binary_image(frame->binary), &start))
		return NULL;
	return formula_combine(frame->arena, STEP_ADD, formula_thread_pointer(frame->arena),
			       formula_apply(frame->arena, STEP_ADD, offset, (u64)start));
}

static void push(struct evaluation *run, const struct formula *formula)
{
	run->is_broken |= run->count == STACK_MAX;
	if (run->count < STACK_MAX)
		run->stack[run->count++] = formula;
}

static const struct formula *pop(struct evaluation *run)
{
	return run->count ? run->stack[--run->count] : NULL;
}

static void push_copy(struct evaluation *run, size_t below)
{
	push(run, below < run->count ? run->stack[run->count - 1 - below] : NULL);
}

static void push_constant(struct evaluation *run, u64 number)
{
	push(run, formula_constant(run->frame->arena, number));
}

static void push_lost(struct evaluation *run)
{
	run->is_lost = true;
	push(run, NULL);
}

static void apply(struct evaluation *run, enum probe_op op, u64 right)
{
	push(run, run->is_narrow ? NULL : formula_apply(run->frame->arena, op, pop(run), right));
}

static void combine(struct evaluation *run, enum probe_op op, bool swapped)
{
	const struct formula *right = pop(run), *left = pop(run);

	if (run->is_narrow)
		left = NULL;
	push(run, formula_combine(run->frame->arena, op, swapped ? right : left, swapped ? left : right));
}

/* Gives the top the base type at this offset of the unit; 0 is the generic one. */
static void convert(struct evaluation *run, u64 offset)
{
	const struct formula *top = pop(run);
	struct die type;
	u64 encoding = 0, bits = 64;

	if (offset && die_at(run->unit, offset, &type)) {
		encoding = die_number(&type, DW_AT_encoding, 0);
		bits = die_number(&type, DW_AT_bit_size, 8 * die_number(&type, DW_AT_byte_size, 0));
	}
	bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	bool is_unsigned =
		encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char || encoding == DW_ATE_boolean;

	run->is_narrow = bits < 64;
	push(run, !offset || is_signed || is_unsigned
			  ? formula_bits(run->frame->arena, top, 0, bits, is_signed)
			  : NULL);
}

static void push_entry_value(struct evaluation *run, struct cursor inner)
{
	u8 op = cursor_u8(&inner);

	if (run->frame->at_entry && op >= DW_OP_reg0 && op <= DW_OP_reg31)
		push(run, dwarf_register(run->frame, op - DW_OP_reg0, 0));
	else
		push_lost(run);
}

static void take_implicit_pointer(struct evaluation *run, struct cursor *cur)
{
	u64 offset =
		cursor_number(cur, run->unit->version == 2 ? run->unit->address_sz : run->unit->offset_sz);
	struct unit *unit = dwarf_file_unit_at(run->unit->file, offset);
	struct die target;

	run->piece.kind = PIECE_POINTER;
	run->piece.target_offset = (u64)cursor_sleb128(cur);
	if (unit && run->depth < NESTING_MAX && die_at(unit, offset - unit->offset, &target))
		locate(run->frame, &target, run->depth + 1, &run->piece.target);
}

static void push_indexed(struct evaluation *run, u64 index, bool is_address)
{
	u64 number;

	if (!unit_address(run->unit, index, &number))
		push(run, NULL);
	else if (is_address)
		push(run, frame_address_of(run->frame, number));
	else
		push_constant(run, number);
}

static void end_piece(struct evaluation *run, u64 bits, u64 bit_offset)
{
	struct piece piece = run->piece;

	piece.bits = bits;
	piece.formula = bit_offset ? NULL : pop(run);
	if (run->is_empty || run->is_lost)
		piece.kind = PIECE_OPTIMIZED_OUT;
	run->is_broken |= run->piece_count == PIECES_MAX;
	if (run->piece_count < PIECES_MAX)
		run->pieces[run->piece_count++] = piece;
	run->piece = (struct piece){ .kind = PIECE_MEMORY };
	run->count = 0;
	run->is_lost = run->is_narrow = false;
}

/* Returns whether it is one that pushes a number of its own. */
static bool run_source(struct evaluation *run, u8 op, struct cursor *cur)
{
	const struct probed_frame *frame = run->frame;
	u64 number;

	switch (op) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push_constant(run, op - DW_OP_lit0);
		return true;
	case DW_OP_const1u ... DW_OP_const8s:
		number = (u64)1 << ((op - DW_OP_const1u) / 2);
		push(run,
		     formula_bits(frame->arena, formula_constant(frame->arena, cursor_number(cur, number)), 0,
				  8 * number, (op - DW_OP_const1u) % 2));
		return true;
	case DW_OP_constu:
	case DW_OP_consts:
		push_constant(run, op == DW_OP_constu ? cursor_varint(cur) : (u64)cursor_sleb128(cur));
		return true;
	case DW_OP_addr:
		push(run, frame_address_of(frame, cursor_number(cur, run->unit->address_sz)));
		return true;
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
	case DW_OP_constx:
	case DW_OP_GNU_const_index:
		push_indexed(run, cursor_varint(cur), op == DW_OP_addrx || op == DW_OP_GNU_addr_index);
		return true;
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		push(run,
		     dwarf_register(frame, op == DW_OP_regx ? cursor_varint(cur) : (u64)op - DW_OP_reg0, 0));
		run->piece.kind = PIECE_VALUE;
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_bregx:
		number = op == DW_OP_bregx ? cursor_varint(cur) : (u64)op - DW_OP_breg0;
		push(run, dwarf_register(frame, number, cursor_sleb128(cur)));
		return true;
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		push(run, dwarf_register(frame, cursor_varint(cur), 0));
		convert(run, cursor_varint(cur));
		return true;
	case DW_OP_fbreg:
		push(run, formula_apply(frame->arena, STEP_ADD, frame_base(frame, run->depth),
					(u64)cursor_sleb128(cur)));
		return true;
	case DW_OP_call_frame_cfa:
		push(run, frame_cfa(frame));
		return true;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		push_entry_value(run, cursor_sized(cur));
		return true;
	case DW_OP_GNU_parameter_ref:
		cursor_u32(cur);
		push_lost(run);
		return true;
	case DW_OP_implicit_value: {
		struct cursor bytes = cursor_sized(cur);
		size_t size = cursor_left(&bytes);

		push(run, size <= sizeof(u64) ? formula_constant(frame->arena, cursor_number(&bytes, size))
					      : NULL);
		run->piece.kind = PIECE_VALUE;
		return true;
	}
	default:
		return false;
	}
}

static bool run_arithmetic(struct evaluation *run, u8 op, struct cursor *cur)
{
	static const struct {
		u8 op, step;
		bool is_swapped, is_negated;
	} binary[] = {
		{ DW_OP_plus, STEP_ADD },
		{ DW_OP_minus, STEP_SUBTRACT },
		{ DW_OP_mul, STEP_MULTIPLY },
		{ DW_OP_div, STEP_DIVIDE },
		{ DW_OP_and, STEP_AND },
		{ DW_OP_or, STEP_OR },
		{ DW_OP_xor, STEP_XOR },
		{ DW_OP_shl, STEP_SHIFT_LEFT },
		{ DW_OP_shr, STEP_SHIFT_RIGHT },
		{ DW_OP_shra, STEP_SHIFT_SIGNED },
		{ DW_OP_eq, STEP_EQUAL },
		{ DW_OP_ne, STEP_EQUAL, .is_negated = true },
		{ DW_OP_lt, STEP_LESS },
		{ DW_OP_ge, STEP_LESS, .is_negated = true },
		{ DW_OP_gt, STEP_LESS, .is_swapped = true },
		{ DW_OP_le, STEP_LESS, .is_swapped = true, .is_negated = true },
	};

	for (size_t i = 0; i < COUNT_OF(binary); i++) {
		if (binary[i].op != op)
			continue;
		combine(run, binary[i].step, binary[i].is_swapped);
		if (binary[i].is_negated)
			apply(run, STEP_XOR, 1);
		return true;
	}
	if (op == DW_OP_plus_uconst)
		apply(run, STEP_ADD, cursor_varint(cur));
	else if (op == DW_OP_neg || op == DW_OP_not)
		apply(run, op == DW_OP_neg ? STEP_MULTIPLY : STEP_XOR, UINT64_MAX);
	else
		return false;
	return true;
}

static void run_other(struct evaluation *run, u8 op, struct cursor *cur)
{
	const struct formula *top, *second, *third;
	u64 bits;

	switch (op) {
	case DW_OP_deref:
	case DW_OP_deref_size:
		push(run, formula_load(run->frame->arena, pop(run),
				       op == DW_OP_deref ? sizeof(u64) : cursor_u8(cur)));
		break;
	case DW_OP_dup:
	case DW_OP_over:
	case DW_OP_pick:
		push_copy(run, op == DW_OP_pick ? cursor_u8(cur) : op == DW_OP_over);
		break;
	case DW_OP_drop:
		pop(run);
		break;
	case DW_OP_swap:
		top = pop(run);
		second = pop(run);
		push(run, top);
		push(run, second);
		break;
	case DW_OP_rot:
		top = pop(run);
		second = pop(run);
		third = pop(run);
		push(run, top);
		push(run, third);
		push(run, second);
		break;
	case DW_OP_convert:
	case DW_OP_GNU_convert:
		convert(run, cursor_varint(cur));
		break;
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		push(run, frame_thread_local(run->frame, pop(run)));
		break;
	case DW_OP_stack_value:
		run->piece.kind = PIECE_VALUE;
		break;
	case DW_OP_implicit_pointer:
	case DW_OP_GNU_implicit_pointer:
		take_implicit_pointer(run, cur);
		break;
	case DW_OP_piece:
		end_piece(run, 8 * cursor_below(cur, UINT32_MAX), 0);
		break;
	case DW_OP_bit_piece:
		bits = cursor_below(cur, UINT32_MAX);
		end_piece(run, bits, cursor_varint(cur));
		break;
	case DW_OP_GNU_uninit:
	case DW_OP_nop:
		break;
	default:
		run->is_broken = true;
	}
}

static struct pieces evaluate(const struct probed_frame *frame, struct unit *unit, struct cursor expression,
			      unsigned depth)
{
	struct evaluation run = { .frame = frame,
				  .unit = unit,
				  .depth = depth,
				  .piece = { .kind = PIECE_MEMORY },
				  .is_empty = true };

	for (int count = 0; cursor_left(&expression) && !run.is_broken; count++) {
		u8 op = cursor_u8(&expression);

		if (!run_source(&run, op, &expression) && !run_arithmetic(&run, op, &expression))
			run_other(&run, op, &expression);
		run.is_empty = op == DW_OP_piece || op == DW_OP_bit_piece;
		run.is_broken |= count == OPS_MAX || cursor_overran(&expression) ||
				 !dwarf_cache_spend(unit->file->cache, 16);
	}
	if (run.is_broken)
		return pieces_of(frame->arena, run.is_lost ? PIECE_OPTIMIZED_OUT : PIECE_VALUE, NULL);
	if (!run.piece_count)
		end_piece(&run, WHOLE_PIECE, 0);
	return (struct pieces){
		.items = (void *)arena_copy(frame->arena, run.pieces, run.piece_count * sizeof(struct piece)),
		.count = run.piece_count,
	};
}

static struct pieces pieces_of_constant(struct arena *arena, struct attribute attribute)
{
	if (attribute_text(&attribute))
		return pieces_of(arena, PIECE_VALUE, NULL);
	if (!attribute_is_block(&attribute))
		return pieces_of(arena, PIECE_VALUE, formula_constant(arena, attribute.number));
	size_t count = MIN(howmany(cursor_left(&attribute.bytes), sizeof(u64)), PIECES_MAX);
	struct piece *pieces = arena_new(arena, count, sizeof(*pieces));

	for (size_t i = 0; i < count; i++) {
		size_t size = MIN(cursor_left(&attribute.bytes), sizeof(u64));

		pieces[i] = (struct piece){
			.kind = PIECE_VALUE,
			.bits = 8 * size,
			.formula = formula_constant(arena, cursor_number(&attribute.bytes, size)),
		};
	}
	return (struct pieces){ .items = pieces, .count = count };
}

static bool starts_in_frame(struct cursor expression)
{
	u8 op = cursor_u8(&expression);

	return op == DW_OP_fbreg ||
	       (op >= DW_OP_breg0 && op <= DW_OP_breg31 &&
		operand_is_frame_register(operand_register_from_dwarf(op - DW_OP_breg0)));
}

bool location_is_fixed_slot(const struct die *variable)
{
	struct attribute attribute;

	return die_attribute(variable, DW_AT_location, &attribute) && attribute_is_block(&attribute) &&
	       starts_in_frame(attribute.bytes);
}

/*
 * Compilers describe a place in the frame as it is behind the prologue. Only a list whose addresses count
 * from the canonical frame address is exact before that.
 */
static bool is_unsettled(const struct probed_frame *frame, const struct die *variable,
			 struct cursor expression)
{
	struct address_list base;

	if (!frame->in_prologue || !starts_in_frame(expression))
		return false;
	return location_is_fixed_slot(variable) ||
	       !find_expression(frame, &frame->function, DW_AT_frame_base, &base) ||
	       cursor_u8(&base.expression) != DW_OP_call_frame_cfa;
}

static enum location_kind locate(const struct probed_frame *frame, const struct die *variable, unsigned depth,
				 struct pieces *pieces)
{
	struct address_list list;
	struct attribute constant;

	*pieces = (struct pieces){ 0 };
	if (find_expression(frame, variable, DW_AT_location, &list)) {
		if (is_unsettled(frame, variable, list.expression)) {
			*pieces = pieces_of(frame->arena, PIECE_VALUE, NULL);
			return LOCATION_UNSETTLED;
		}
		*pieces = evaluate(frame, list.unit, list.expression, depth);
	} else if (die_attribute(variable, DW_AT_const_value, &constant)) {
		*pieces = pieces_of_constant(frame->arena, constant);
	}
	return pieces->count ? LOCATION_KNOWN : LOCATION_NONE;
}

enum location_kind location_of(const struct probed_frame *frame, const struct die *variable,
			       struct pieces *pieces)
{
	return locate(frame, variable, 0, pieces);
}
