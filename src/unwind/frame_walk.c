#include "unwind/frame_walk.h"

#include "unwind/expression.h"
#include "unwind/instructions.h"

/* The entry code of a program or loader often has no table. It is no longer than this. */
#define ENTRY_CODE_SZ 80
#define STARTUP_CODE_SZ 240

static bool recover(const struct frame_walk *walk, const struct recovery *recovery, u64 frame_address,
		    u64 *value)
{
	if (recovery->kind == RECOVER_AT_OFFSET)
		return raw_stack_read(walk->raw, frame_address + (u64)recovery->offset, value);
	return expression_evaluate(recovery, &walk->registers, walk->raw, frame_address, value) &&
	       (recovery->kind == RECOVER_VALUE || raw_stack_read(walk->raw, *value, value));
}

static enum walk_result follow_rule(struct frame_walk *walk, const struct unwind_rule *rule)
{
	struct registers *registers = &walk->registers;
	u64 frame_address = registers->values[rule->frame.number] + (u64)rule->frame.offset;
	u64 values[ARCH_DWARF_REGISTERS], old_sp = registers->values[registers->sp];
	u32 recovered = 0;

	if (rule->is_root)
		return STEP_ROOT;
	if (rule->switches_stack)
		return STEP_FAILED;
	if (rule->frame.op_count ? !expression_evaluate(&rule->frame, registers, walk->raw, 0, &frame_address)
				 : !registers_have(registers, rule->frame.number))
		return STEP_FAILED;
	for (unsigned i = 0; i < rule->count; i++)
		recovered |= (u32)recover(walk, &rule->saved[i], frame_address, &values[i]) << i;
	registers_set(registers, registers->sp, frame_address);
	registers->known &= ~(1U << registers->pc);
	for (unsigned i = 0; i < rule->count; i++) {
		const struct recovery *saved = &rule->saved[i];
		/* Tables go on naming the slot after a pop, and perf copies nothing below the stack pointer.
		 */
		bool popped = saved->kind == RECOVER_AT_OFFSET && frame_address + (u64)saved->offset < old_sp;

		if ((recovered >> i) & 1)
			registers_set(registers, saved->number, values[i]);
		else if (!popped)
			registers->known &= ~(1U << saved->number);
	}
	/* vfork holds its return address in a register, and so has a frame of no size. */
	u64 new_sp = registers->values[registers->sp];
	bool rose = walk->was_stopped ? new_sp >= old_sp : new_sp > old_sp;

	if (!registers_have(registers, rule->return_register) || !(rose || rule->is_signal))
		return STEP_FAILED;
	registers_set(registers, registers->pc, registers->values[rule->return_register]);
	walk->was_stopped = rule->is_signal;
	walk->came_by_pointer = false;
	return STEP_MADE;
}

static bool return_through(struct frame_walk *walk, u64 slot)
{
	u64 address;

	if (!raw_stack_read(walk->raw, slot, &address) || !address_space_find(walk->space, address - 1))
		return false;
	registers_set(&walk->registers, walk->registers.pc, address);
	registers_set(&walk->registers, walk->registers.sp, slot + walk->registers.word_sz);
	walk->was_stopped = false;
	return true;
}

enum walk_result walk_return(struct frame_walk *walk, u64 pc, u64 sp, u64 fp)
{
	struct registers *registers = &walk->registers;
	bool rises = walk->was_stopped ? sp >= walk_sp(walk) : sp > walk_sp(walk);

	if (!rises || !address_space_find(walk->space, pc - 1))
		return STEP_FAILED;
	registers->known = 0;
	registers_set(registers, registers->pc, pc);
	registers_set(registers, registers->sp, sp);
	registers_set(registers, registers->fp, fp);
	walk->was_stopped = walk->came_by_pointer = false;
	return STEP_MADE;
}

static enum walk_result follow_pointer(struct frame_walk *walk)
{
	struct registers *registers = &walk->registers;
	u64 frame = registers->values[registers->fp], outer;

	if (!registers_have(registers, registers->fp))
		return STEP_FAILED;
	/* Elsewhere than at the end of a chain, a zero may be any variable. */
	if (!frame)
		return walk->came_by_pointer ? STEP_ROOT : STEP_FAILED;
	if (frame < registers->values[registers->sp] || !raw_stack_read(walk->raw, frame, &outer) ||
	    !return_through(walk, frame + registers->word_sz))
		return STEP_FAILED;
	registers->known = (1U << registers->pc) | (1U << registers->sp);
	registers_set(registers, registers->fp, outer);
	walk->came_by_pointer = true;
	return STEP_MADE;
}

static bool is_in_section(const struct image *image, const char *name, u64 address, u64 reach)
{
	GElf_Shdr header;

	return image_section(image, name, &header) && address - header.sh_addr < MIN(header.sh_size, reach);
}

static bool is_entry_code(struct mapped_file *file, const struct image *image, u64 address)
{
	u64 entry = image->header.e_entry, offset;

	if (address - entry >= ENTRY_CODE_SZ || !image_offset_of(image, entry, &offset) ||
	    mapped_file_rule(file, offset))
		return false;
	/* Old linkers gave each library the start of its code as an entry. */
	return image->header.e_type == ET_EXEC || image_section(image, ".interp", NULL) ||
	       !is_in_section(image, ".text", entry, 1);
}

/* What the compiler links into every file. It is the first to run there, so it takes the page faults. */
static bool is_startup_code(const struct image *image, u64 address)
{
	return address - image->header.e_entry < STARTUP_CODE_SZ ||
	       is_in_section(image, ".init", address, ENTRY_CODE_SZ) ||
	       is_in_section(image, ".fini", address, ENTRY_CODE_SZ) ||
	       is_in_section(image, ".text", address, STARTUP_CODE_SZ);
}

/* For the places without a table where a frame pointer would mislead. */
static enum walk_result follow_code(struct frame_walk *walk, struct mapped_file *file, u64 offset)
{
	const struct image *image = binary_image(mapped_file_binary(file));
	u8 bytes[2 * CODE_REACH] = { 0 };
	const u8 *code = bytes + CODE_REACH;
	u64 address;

	if (!image_address_of(image, offset, &address))
		return STEP_UNDECIDED;
	if (is_entry_code(file, image, address))
		return STEP_ROOT;
	image_read(image, offset - CODE_REACH, bytes, sizeof(bytes));
	if (machine_leave_signal(code, walk->raw, &walk->registers)) {
		walk->was_stopped = true;
		return registers_have(&walk->registers, walk->registers.pc) ? STEP_MADE : STEP_FAILED;
	}
	if (!walk->was_stopped)
		return STEP_UNDECIDED;
	if (machine_is_newborn(code, &walk->registers))
		return STEP_ROOT;
	u64 sp = walk->registers.values[walk->registers.sp], word_sz = walk->registers.word_sz;
	int pushed = machine_words_pushed(code);

	if (pushed >= 0)
		return return_through(walk, sp + (u64)pushed * word_sz) ? STEP_MADE : STEP_UNDECIDED;
	/* Its functions keep a frame pointer, or have at most one word on the stack. */
	if (walk->registers.values[walk->registers.fp] == sp || !is_startup_code(image, address))
		return STEP_UNDECIDED;
	return return_through(walk, sp) || return_through(walk, sp + word_sz) ? STEP_MADE : STEP_UNDECIDED;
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

	if (rule) {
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
	return step == STEP_UNDECIDED ? follow_pointer(walk) : step;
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
