#include "probe/sweep.h"

#include <stdlib.h>

#include "arch/arm64/instruction.h"
#include "arch/arm64/registers.h"

bool sweep_find_entry(struct cursor code, u64 *entry)
{
	instruction_list list = instructions_decode(code, *entry);
	bool found = false;

	for (size_t i = 0; i < list.count; i++) {
		const struct instruction *at = &list.items[i];

		if (at->probing == PROBING_EMULATES || (at->probing == PROBING_STEPS && !found)) {
			*entry = at->address;
			found = true;
		}
		if (at->kind != A64_INERT)
			break;
	}
	free(list.items);
	return found;
}

static u32 taken_when(u32 condition)
{
	u32 taken = 0;

	for (u32 flags = 0; flags < 16; flags++) {
		bool overflow = flags & 1, carry = flags & 2, zero = flags & 4, negative = flags & 8;
		bool not_less = negative == overflow, inverts = condition & 1;
		/* The last two conditions both mean always. */
		bool holds[] = { zero,		 carry,	   negative,	      overflow,
				 carry && !zero, not_less, not_less && !zero, !inverts };

		taken |= (u32)(holds[condition >> 1] != inverts) << flags;
	}
	return taken;
}

static struct operand register_operand(u32 encoded)
{
	return (struct operand){ .readable = true,
				 .base = encoded == ENCODED_ZERO ? ARM64_NONE : (u8)(ARM64_X0 + encoded),
				 .size = 8 };
}

static struct code_exit exit_of(const struct instruction *jump)
{
	struct code_exit exit = { .address = jump->address, .taken = UINT32_MAX };
	u32 top_bit = field_of(jump->word, 31, 1);

	if (jump->probing == PROBING_FAILS) {
		exit.taken = 0;
	} else if (jump->kind == A64_JUMP_ON_FLAGS) {
		exit.taken = taken_when(field_of(jump->word, 0, 4));
	} else if (jump->kind == A64_INDIRECT_JUMP) {
		exit.target = register_operand(base_of(jump->word));
	} else if (jump->kind != A64_JUMP) {
		exit.tested = register_operand(target_of(jump->word));
		exit.if_clear = !field_of(jump->word, 24, 1);
		if (jump->kind == A64_JUMP_ON_BIT)
			exit.tested_bits = (u64)1 << (32 * top_bit + field_of(jump->word, 19, 5));
		else
			exit.tested_bits = top_bit ? UINT64_MAX : UINT32_MAX;
	}
	return exit;
}

/* For errata of the Cortex-A53, linkers move an instruction away, and put a jump back behind it. */
static bool is_detour(const struct sweep *sweep, const struct instruction *jump)
{
	u64 second = jump->target + INSTRUCTION_SZ, offset;
	u32 word;

	if (jump->kind != A64_JUMP || !image_offset_of(sweep->image, second, &offset) ||
	    image_read(sweep->image, offset, &word, sizeof(word)) != sizeof(word))
		return false;
	struct instruction back = instruction_decode(word, second);

	return back.kind == A64_JUMP && back.target == jump->address + INSTRUCTION_SZ &&
	       back.target < sweep->part.end;
}

/*
 * Before version 15, clang's unwind tables hold only at calls: all behind a prologue seems to have a frame.
 * This marks what is reached from the entry or an epilogue, with no prologue or call on the way. Free the
 * result.
 */
static bool *find_frameless(const struct sweep *sweep, const instruction_list *list)
{
	bool *frameless = memory_new(list->count + 1, sizeof(bool));
	ARRAY(u64) pending = { 0 };

	if (sweep->is_first)
		array_push(&pending, sweep->part.start);
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].kind < A64_CALL && instruction_popped_sz(&list->items[i]) > 0)
			array_push(&pending, list->items[i].address);
	while (pending.count) {
		const struct instruction *at = instructions_at(list, pending.items[--pending.count]);

		if (!at || frameless[at - list->items] || at->kind == A64_CALL ||
		    instruction_popped_sz(at) < 0)
			continue;
		frameless[at - list->items] = true;
		if (instruction_is_direct_jump(at))
			array_push(&pending, at->target);
		if (instruction_falls_through(at))
			array_push(&pending, at->address + INSTRUCTION_SZ);
	}
	free(pending.items);
	return frameless;
}

/* Whether it surely runs straight on, and what it does to the stack pointer is known. */
static bool can_stand_in(const struct instruction *at)
{
	bool names_sp = (at->kind == A64_ACCESS ? base_of(at->word) : target_of(at->word)) == ENCODED_SP;

	return at->kind <= A64_ACCESS && at->probing != PROBING_FAILS &&
	       (names_sp ? instruction_popped_sz(at) > 0 : !instruction_popped_sz(at));
}

/* Whether it may change x0 or memory. Of accesses, only loads from the frame are known not to. */
static bool may_change_result(const struct instruction *at)
{
	u32 second_register = field_of(at->word, 10, 5);

	return !target_of(at->word) ||
	       (at->kind == A64_ACCESS &&
		(!instruction_is_load(at) || base_of(at->word) != ENCODED_SP || !second_register));
}

/* The kernel cannot probe retaa, so the instruction before it stands in. That mostly just drops the frame. */
static bool add_return(struct sweep *sweep, const struct instruction *at)
{
	struct code_exit exit = { .address = at->address };

	if (at->probing == PROBING_FAILS) {
		/*
		 * Only its return address, which may not be loaded yet, tells whose call another part ends.
		 */
		if (!sweep->is_first || at->is_target || at->address < sweep->inner_start + INSTRUCTION_SZ ||
		    !can_stand_in(at - 1))
			return false;
		exit.address -= INSTRUCTION_SZ;
		exit.popped_sz = (u32)instruction_popped_sz(at - 1);
		exit.precedes_result = may_change_result(at - 1);
	}
	array_push(&sweep->returns, exit);
	return true;
}

static bool may_leave(const struct sweep *sweep, const struct instruction *at)
{
	return at->kind == A64_INDIRECT_JUMP ||
	       (instruction_is_direct_jump(at) && !sweep_stays(sweep, at->target) && !is_detour(sweep, at));
}

/* gcc may leave stores to the frame behind a call that it knows not to return. */
static bool may_be_filler(const struct instruction *at)
{
	return at->kind == A64_NOP || (at->kind == A64_ACCESS && !instruction_is_load(at) &&
				       base_of(at->word) == ENCODED_SP && !instruction_popped_sz(at));
}

static const char *add_exits(struct sweep *sweep, const instruction_list *list, const bool *frameless)
{
	bool ended = false;

	for (size_t i = 0; i < list->count; i++) {
		const struct instruction *at = &list->items[i];

		if (at->kind == A64_DOUBTFUL || (at->kind == A64_LITERAL && (at->is_target || !ended)))
			return SWEEP_HOLDS_DATA;
		if (at->kind == A64_RETURN && !add_return(sweep, at))
			return SWEEP_EXIT_REFUSED;
		if (may_leave(sweep, at))
			array_push(&sweep->jumps, (struct sweep_jump){
							  .exit = exit_of(at),
							  .target = at->target,
							  .is_indirect = at->kind == A64_INDIRECT_JUMP,
							  .is_frameless = frameless[i],
						  });
		/* A call at the very end is one that does not return. */
		if (!may_be_filler(at))
			ended = at->kind == A64_CALL || !instruction_falls_through(at);
	}
	return ended ? NULL : SWEEP_RUNS_ON;
}

const char *sweep_part(struct sweep *sweep, struct cursor code)
{
	instruction_list list = instructions_decode(code, sweep->part.start);
	bool *frameless = find_frameless(sweep, &list);
	const char *problem = add_exits(sweep, &list, frameless);

	free(frameless);
	free(list.items);
	return problem;
}
