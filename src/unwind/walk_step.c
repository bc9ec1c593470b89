#include "unwind/walk_step.h"

enum walk_result walk_return(struct frame_walk *walk, u64 pc, u64 sp, u64 fp)
{
	struct registers *registers = &walk->registers;
	bool rises = walk->was_stopped ? sp >= walk_sp(walk) : sp > walk_sp(walk);

	pc = walk_strip(walk, pc);
	if (!rises || !address_space_find(walk->space, pc - 1))
		return STEP_FAILED;
	registers->known = 0;
	registers->sp_certainty = SP_EXACT;
	registers_set(registers, registers->pc, pc);
	registers_set(registers, registers->sp, sp);
	registers_set(registers, registers->fp, fp);
	walk->was_stopped = walk->came_by_pointer = false;
	return STEP_MADE;
}

enum walk_result walk_leave_record(struct frame_walk *walk, u64 record, const struct mapping *mapping)
{
	u64 word_sz = walk->registers.word_sz, outer;

	if (record < walk_sp(walk) || !raw_stack_read(walk->raw, record, &outer) ||
	    walk_return(walk, walk_word(walk, record + word_sz), record + 2 * word_sz, outer) != STEP_MADE)
		return STEP_FAILED;
	if (ARCH_HAS_LINK_REGISTER)
		walk->registers.sp_certainty = mapping && mapping->file ? SP_AT_LEAST : SP_LIKELY;
	return STEP_MADE;
}
