/* The fields of an instruction, and the forms that unwinding looks for. */
#pragma once

#include <string.h>

#include "base/cursor.h"

#define INSTRUCTION_SZ 4

/* `index` counts instructions from `code`, and may be negative. */
static inline u32 instruction_at(const u8 *code, s64 index)
{
	u32 word;

	memcpy(&word, code + index * INSTRUCTION_SZ, sizeof(word));
	return word;
}

static inline u32 field_of(u32 word, unsigned lowest, unsigned width)
{
	return (word >> lowest) & ((1U << width) - 1);
}

/* With its sign extended. */
static inline u64 signed_field_of(u32 word, unsigned lowest, unsigned width)
{
	u64 sign = (u64)1 << (width - 1);

	return (field_of(word, lowest, width) ^ sign) - sign;
}

/* The register that is written, loaded or stored. */
static inline unsigned target_of(u32 word)
{
	return field_of(word, 0, 5);
}

/* The first source, the base of an address, or where a branch leads. */
static inline unsigned base_of(u32 word)
{
	return field_of(word, 5, 5);
}

static inline bool is_b(u32 word)
{
	return (word & 0xfc000000) == 0x14000000;
}

static inline u64 b_distance(u32 word)
{
	return signed_field_of(word, 0, 26) * INSTRUCTION_SZ;
}

/* bl, and blr with or without authentication. */
static inline bool is_call(u32 word)
{
	return (word & 0xfc000000) == 0x94000000 || (word & 0xfefff000) == 0xd63f0000;
}

static inline bool is_br(u32 word)
{
	return (word & 0xfefff000) == 0xd61f0000;
}

static inline bool is_adrp(u32 word)
{
	return (word & 0x9f000000) == 0x90000000;
}

/*
 * The address that an adrp at `address` and a later ldr of 64 bits load from, or 0 if they are no such pair.
 */
static inline u64 loaded_address(u32 adrp, u64 address, u32 load)
{
	u64 pages = signed_field_of(adrp, 5, 19) * 4 + field_of(adrp, 29, 2);

	if (!is_adrp(adrp) || (load & 0xffc00000) != 0xf9400000 || base_of(load) != target_of(adrp))
		return 0;
	return (((address >> 12) + pages) << 12) + field_of(load, 10, 12) * sizeof(u64);
}
