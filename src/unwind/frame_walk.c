#include "unwind/frame_walk.h"

#include "unwind/expression.h"
#include "unwind/instructions.h"

/* The entry code of a program or loader often has no table. It is no longer than this. */
#define ENTRY_CODE_SZ 80

static bool recover(const struct frame_walk *walk, const struct recovery *recovery, u64 frame_address,
		    u64 *value)
{
	if (recovery->kind == RECOVER_AT_OFFSET)
		return raw_stack_read(walk->raw, frame_address + (u64)recovery->offset, value);
	return expression_evaluate(recovery, &walk->registers, walk->raw, frame_address, value) &&
	       (recovery->kind == RECOVER_VALUE || raw_stack_read(walk->raw, *value, value));
}

/* 0 if the rule does not save it in the frame. */
static s32 slot_of(const struct unwind_rule *rule, unsigned number)
{
	for (unsigned i = 0; i < rule->count; i++)
		if (rule->saved[i].number == number && rule->saved[i].kind == RECOVER_AT_OFFSET)
			return rule->saved[i].offset;
	return 0;
}

/* If the function has a frame record, its rule tells how far that is from the stack pointer. */
static bool settle_sp(struct frame_walk *walk, const struct unwind_rule *rule)
{
	struct registers *registers = &walk->registers;
	s32 record = slot_of(rule, registers->fp);

	if (rule->is_root || (!rule->frame.op_count && rule->frame.number == registers->fp))
		return true;
	if (rule->frame.op_count || rule->frame.number != registers->sp || !record ||
	    slot_of(rule, rule->return_register) != (s64)record + registers->word_sz)
		return registers->sp_certainty == SP_LIKELY;
	u64 sp = walk_fp(walk) - (u64)record - (u64)rule->frame.offset;

	if (!walk_fp(walk) || sp < walk_sp(walk))
		return false;
	registers_set(registers, registers->sp, sp);
	return true;
}

/* glibc's lazy binding on arm64 describes the two words that the PLT pushed, but not as part of its frame. */
static u64 size_above_table(const struct registers *registers, const struct unwind_rule *rule)
{
	bool has_pair = ARCH_HAS_LINK_REGISTER && !rule->is_signal && rule->frame.number == registers->sp &&
			slot_of(rule, ARCH_LINK_REGISTER) == sizeof(u64);

	return has_pair ? 2 * sizeof(u64) : 0;
}

static enum walk_result follow_rule(struct frame_walk *walk, const struct unwind_rule *rule)
{
	struct registers *registers = &walk->registers;

	if (ARCH_HAS_LINK_REGISTER && registers->sp_certainty != SP_EXACT && !settle_sp(walk, rule))
		return STEP_FAILED;
	u64 frame_address = registers->values[rule->frame.number] + (u64)rule->frame.offset;
	u64 values[ARCH_DWARF_REGISTERS], old_sp = registers->values[registers->sp];
	bool had_link = ARCH_HAS_LINK_REGISTER && rule->return_register != registers->pc &&
			registers_have(registers, rule->return_register);
	u64 recovered = 0;

	if (rule->is_root)
		return STEP_ROOT;
	if (rule->switches_stack)
		return STEP_FAILED;
	if (rule->frame.op_count ? !expression_evaluate(&rule->frame, registers, walk->raw, 0, &frame_address)
				 : !registers_have(registers, rule->frame.number))
		return STEP_FAILED;
	for (unsigned i = 0; i < rule->count; i++)
		recovered |= (u64)recover(walk, &rule->saved[i], frame_address, &values[i]) << i;
	registers_set(registers, registers->sp, frame_address);
	registers_forget(registers, registers->pc);
	for (unsigned i = 0; i < rule->count; i++) {
		const struct recovery *saved = &rule->saved[i];
		/*
		 * Tables go on naming the slot after a pop, and perf copies nothing below the stack pointer.
		 */
		bool popped = !rule->saves_below_sp && saved->kind == RECOVER_AT_OFFSET &&
			      frame_address + (u64)saved->offset < old_sp;

		if ((recovered >> i) & 1)
			registers_set(registers, saved->number, values[i]);
		else if (!popped)
			registers_forget(registers, saved->number);
	}
	registers->values[registers->sp] += size_above_table(registers, rule);
	/* vfork holds its return address in a register, and so has a frame of no size. */
	u64 new_sp = registers->values[registers->sp];
	bool rose = walk->was_stopped || had_link ? new_sp >= old_sp : new_sp > old_sp;

	if (!registers_have(registers, rule->return_register) || !(rose || rule->is_signal))
		return STEP_FAILED;
	registers_set(registers, registers->pc, walk_strip(walk, registers->values[rule->return_register]));
	/* The call has overwritten the caller's. */
	if (ARCH_HAS_LINK_REGISTER && !rule->is_signal) {
		registers_forget(registers, ARCH_LINK_REGISTER);
		if (rule->return_register != registers->pc)
			registers_forget(registers, rule->return_register);
	}
	registers->sp_certainty = SP_EXACT;
	walk->was_stopped = rule->is_signal;
	walk->came_by_pointer = false;
	return STEP_MADE;
}

static enum walk_result follow_pointer(struct frame_walk *walk, const struct mapping *mapping)
{
	if (!registers_have(&walk->registers, walk->registers.fp))
		return STEP_FAILED;
	/* Elsewhere than at the end of a chain, a zero may be any variable. */
	if (!walk_fp(walk))
		return walk->came_by_pointer ? STEP_ROOT : STEP_FAILED;
	enum walk_result step = walk_leave_record(walk, walk_fp(walk), mapping);

	walk->came_by_pointer = true;
	return step;
}

static bool is_entry_code(struct mapped_file *file, const struct image *image, u64 address)
{
	u64 entry = image->header.e_entry, offset;

	if (address - entry >= ENTRY_CODE_SZ || !image_offset_of(image, entry, &offset) ||
	    mapped_file_rule(file, offset))
		return false;
	/* Old linkers gave each library the start of its code as an entry. */
	return image->header.e_type == ET_EXEC || image_section(image, ".interp", NULL) ||
	       !image_is_in_section(image, ".text", entry, 1);
}

static bool is_newborn(const struct frame_walk *walk, struct mapped_file *file, u64 offset)
{
	u8 bytes[2 * CODE_REACH] = { 0 };

	image_read(binary_image(mapped_file_binary(file)), offset - CODE_REACH, bytes, sizeof(bytes));
	return machine_is_newborn(bytes + CODE_REACH, &walk->registers);
}

/* For the places without a table where a frame pointer would mislead. */
static enum walk_result follow_code(struct frame_walk *walk, struct mapped_file *file, u64 offset)
{
	u8 bytes[2 * CODE_REACH] = { 0 };
	struct code_place place = { .image = binary_image(mapped_file_binary(file)),
				    .offset = offset,
				    .code = bytes + CODE_REACH };

	if (!image_address_of(place.image, offset, &place.address))
		return STEP_UNDECIDED;
	if (is_entry_code(file, place.image, place.address))
		return STEP_ROOT;
	image_read(place.image, offset - CODE_REACH, bytes, sizeof(bytes));
	if (machine_leave_signal(place.code, walk->raw, &walk->registers)) {
		walk->was_stopped = true;
		return registers_have(&walk->registers, walk->registers.pc) ? STEP_MADE : STEP_FAILED;
	}
	if (walk->was_stopped && machine_is_newborn(place.code, &walk->registers))
		return STEP_ROOT;
	return machine_leave_code(walk, &place);
}

/* No call returns to a function's first byte: makecontext has planted such an address under a new stack. */
static bool is_planted(struct binary *binary, u64 offset)
{
	struct function function;
	u64 address;

	return image_address_of(binary_image(binary), offset, &address) &&
	       !binary_function_at(binary, address - 1, &function) &&
	       binary_function_at(binary, address, &function);
}

/* Moves `*address` where the frame is better named by the address that it returns to. */
static enum walk_result take_step(struct frame_walk *walk, const struct mapping *mapping, u64 *address)
{
	struct mapped_file *file = mapping ? mapping->file : NULL;
	const struct unwind_rule *rule =
		file ? mapped_file_rule(file, mapping_offset(mapping, *address)) : NULL;
	u64 pc = walk_pc(walk);

	/* As for a thread of 32-bit Arm. */
	if (!registers_have(&walk->registers, walk->registers.sp))
		return STEP_FAILED;
	if (rule) {
		if (walk->was_stopped && machine_may_outrun_table(&walk->registers) &&
		    is_newborn(walk, file, mapping_offset(mapping, pc)))
			return STEP_ROOT;
		*address = rule->is_signal ? pc : *address;
		return follow_rule(walk, rule);
	}
	struct binary *binary = file ? mapped_file_binary(file) : NULL;
	bool returns_here = !walk->was_stopped;
	enum walk_result step =
		binary ? follow_code(walk, file, mapping_offset(mapping, pc)) : STEP_UNDECIDED;

	if (step == STEP_UNDECIDED && binary && returns_here &&
	    is_planted(binary, mapping_offset(mapping, pc))) {
		*address = pc;
		return STEP_ROOT;
	}
	if (step == STEP_MADE && walk->was_stopped)
		*address = pc;
	return step == STEP_UNDECIDED ? follow_pointer(walk, mapping) : step;
}

size_t unwind(const struct address_space *space, const struct raw_stack *raw, u64 *addresses, size_t limit,
	      bool *whole)
{
	return unwind_guided(space, raw, NULL, addresses, NULL, limit, whole);
}

size_t unwind_guided(const struct address_space *space, const struct raw_stack *raw,
		     const struct walk_guide *guide, u64 *addresses, u64 *ends, size_t limit, bool *whole)
{
	struct frame_walk walk = {
		.space = space,
		.raw = raw,
		.registers = raw->registers,
		.was_stopped = true,
	};
	const struct mapping *mapping = NULL;
	enum walk_result step = registers_have(&walk.registers, walk.registers.pc) ? STEP_MADE : STEP_FAILED;
	size_t count = 0;

	while (step == STEP_MADE && count < limit) {
		u64 address = walk_pc(&walk) - !walk.was_stopped;

		if (!mapping || address < mapping->start || address >= mapping->end)
			mapping = address_space_find(space, address);
		if (!mapping && !walk.was_stopped) {
			/* Some runtimes end a stack with a return address of 0. */
			step = !walk_pc(&walk) && !raw->has_holes ? STEP_ROOT : STEP_FAILED;
			break;
		}
		addresses[count] = address;
		walk.depth = count++;
		step = guide ? guide->step(guide->context, &walk, mapping) : STEP_UNDECIDED;
		if (step == STEP_UNDECIDED)
			step = take_step(&walk, mapping, &addresses[walk.depth]);
		if (ends)
			ends[count - 1] = step == STEP_MADE ? walk.registers.values[walk.registers.sp] : 0;
	}
	*whole = step == STEP_ROOT;
	return count;
}
