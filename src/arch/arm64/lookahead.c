/* Follows the stack pointer, the frame pointer and the link register through instructions. */
#include "unwind/lookahead.h"

#include "arch/arm64/encoding.h"
#include "unwind/instructions.h"

#define ZERO_OR_SP 31
/* How far behind an adrp its load is looked for. */
#define PAIR_REACH 8

enum indexing {
	INDEX_AFTER = 1,
	INDEX_BEFORE = 3,
};

/* For an operand in which 31 is the zero register. NULL for one that is not followed. */
static u64 *followed(struct lookahead *ahead, unsigned number)
{
	return number == ARCH_DWARF_FP ? &ahead->fp : number == ARCH_LINK_REGISTER ? &ahead->link : NULL;
}

static u64 *followed_or_sp(struct lookahead *ahead, unsigned number)
{
	return number == ZERO_OR_SP ? &ahead->sp : followed(ahead, number);
}

static u64 sum_of(const u64 *source, u64 addend)
{
	return source && *source ? *source + addend : 0;
}

static void assign(u64 *target, u64 value)
{
	if (target)
		*target = value;
}

/* `address` is 0 if it is not known, or if less than the whole register moves. */
static void transfer(struct lookahead *ahead, unsigned number, u64 address, bool loads)
{
	if (loads && followed(ahead, number)) {
		assign(followed(ahead, number), address ? lookahead_word(ahead, address) : 0);
	} else if (address && number == ARCH_DWARF_FP && !ahead->saved_at) {
		ahead->saved_at = address;
		ahead->saved_fp = ahead->fp;
	} else if (address && number == ARCH_LINK_REGISTER && !ahead->link_saved_at) {
		ahead->link_saved_at = address;
		ahead->saved_link = ahead->link;
	}
}

/* Returns the address, and moves the base if the instruction does. */
static u64 take_address(struct lookahead *ahead, u32 word, u64 offset, unsigned indexing)
{
	u64 *base = followed_or_sp(ahead, base_of(word));
	u64 address = sum_of(base, indexing == INDEX_AFTER ? 0 : offset);

	if (indexing == INDEX_AFTER || indexing == INDEX_BEFORE)
		assign(base, sum_of(base, offset));
	return address;
}

static void execute_pair(struct lookahead *ahead, u32 word)
{
	unsigned kind = field_of(word, 30, 2);
	bool is_vector = field_of(word, 26, 1), loads = field_of(word, 22, 1), is_whole = kind == 2;
	/* Kind 1 is ldpsw, or stgp. */
	u64 unit_sz = is_vector || (kind == 1 && !loads) ? 4U << (is_vector ? kind : 2) : is_whole ? 8 : 4;
	u64 address =
		take_address(ahead, word, signed_field_of(word, 15, 7) * unit_sz, field_of(word, 23, 2));

	if (is_vector)
		return;
	address = is_whole ? address : 0;
	transfer(ahead, target_of(word), address, loads);
	transfer(ahead, field_of(word, 10, 5), sum_of(&address, unit_sz), loads);
}

static void execute_single(struct lookahead *ahead, u32 word)
{
	bool is_vector = field_of(word, 26, 1), is_whole = field_of(word, 30, 2) == 3;
	bool is_literal = (word & 0x3b000000) == 0x18000000;
	u64 address = 0;

	if ((word & 0x3b000000) == 0x39000000)
		address = take_address(ahead, word, field_of(word, 10, 12) * sizeof(u64), 0);
	else if ((word & 0x3b200000) == 0x38000000)
		address = take_address(ahead, word, signed_field_of(word, 12, 9), field_of(word, 10, 2));
	if (!is_vector)
		transfer(ahead, target_of(word), is_whole ? address : 0, is_literal || field_of(word, 22, 2));
}

/* Of an add or a sub that sets no flags, an and, orr or eor with a constant, and an addvl. */
static bool can_write_sp(u32 word)
{
	return (word & 0x3f000000) == 0x11000000 || (word & 0x3fe00000) == 0x0b200000 ||
	       ((word & 0x1f800000) == 0x12000000 && field_of(word, 29, 2) != 3) ||
	       (word & 0xffa0f800) == 0x04205000;
}

static void execute(struct lookahead *ahead, u32 word)
{
	u64 *target = (can_write_sp(word) ? followed_or_sp : followed)(ahead, target_of(word));

	if ((word & 0x3a000000) == 0x28000000) {
		execute_pair(ahead, word);
	} else if ((word & 0x0a000000) == 0x08000000) {
		execute_single(ahead, word);
	} else if ((word & 0xbf800000) == 0x91000000) { /* add or sub of a constant, and mov to or from sp */
		u64 constant = (u64)field_of(word, 10, 12) << (12 * field_of(word, 22, 1));

		assign(target, sum_of(followed_or_sp(ahead, base_of(word)),
				      field_of(word, 30, 1) ? -constant : constant));
	} else if ((word & 0xffe0ffe0) == 0xaa0003e0) { /* mov */
		assign(target, sum_of(followed(ahead, field_of(word, 16, 5)), 0));
	} else if (can_write_sp(word) || (word & 0x1c000000) == 0x10000000 ||
		   (word & 0x0e000000) == 0x0a000000) { /* all other arithmetic */
		assign(target, 0);
	}
}

/* udf, and all that raises an exception but svc. */
static bool is_trap(u32 word)
{
	return !(word >> 16) || ((word & 0xff000000) == 0xd4000000 && (word & 0xffe0001f) != 0xd4000001);
}

enum lookahead_end machine_look_ahead(struct lookahead *ahead)
{
	for (unsigned step = 0; step < ahead->steps_max && ahead->pc < ahead->end; step++) {
		u32 word;

		if (ahead->pc == ahead->goal)
			return AHEAD_CALLS;
		if (!ahead->read(ahead->context, ahead->pc, &word, sizeof(word)) || is_trap(word))
			break;
		ahead->pc += is_b(word) ? b_distance(word) : INSTRUCTION_SZ;
		if (word == 0xd65f03c0 || (word & 0xfffffbff) == 0xd65f0bff) /* ret, retaa or retab */
			return AHEAD_RETURNS;
		if (is_call(word))
			return AHEAD_CALLS;
		/* Any other branch to a register. */
		if ((word & 0xfe000000) == 0xd6000000 ||
		    (is_b(word) && (ahead->pc < ahead->start || ahead->pc >= ahead->end)))
			return AHEAD_JUMPS;
		execute(ahead, word);
	}
	return AHEAD_LOST;
}

u64 machine_first_variable(const u8 *code, size_t size, u64 address)
{
	s64 count = (s64)(size / INSTRUCTION_SZ);

	for (s64 i = 0; i < count; i++) {
		for (s64 load = i + 1; load < MIN(count, i + PAIR_REACH); load++) {
			u64 found = loaded_address(instruction_at(code, i), address + (u64)i * INSTRUCTION_SZ,
						   instruction_at(code, load));

			if (found)
				return found;
		}
	}
	return 0;
}

u64 machine_first_tail_call(const u8 *code, size_t size, u64 address)
{
	for (size_t at = 0; at + INSTRUCTION_SZ <= size; at += INSTRUCTION_SZ) {
		u32 word = instruction_at(code + at, 0);

		if (is_b(word) && at + b_distance(word) >= size)
			return address + at + b_distance(word);
	}
	return 0;
}
