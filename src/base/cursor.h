/*
 * The checked reader for bytes from outside. Reading past the end yields zeros and sets a flag that
 * stays set, so a parser reads a whole record and asks cursor_overran() once. Numbers are little-endian.
 */
#pragma once

#include <string.h>

#include "base/base.h"

struct cursor {
	const u8 *at, *end;
	bool overran;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
	const u8 *start = bytes ? bytes : "";

	return (struct cursor){ .at = start, .end = start + size, .overran = false };
}

static inline size_t cursor_left(const struct cursor *cur)
{
	return (size_t)(cur->end - cur->at);
}

static inline bool cursor_overran(const struct cursor *cur)
{
	return cur->overran;
}

/* For a parser that has met a value that cannot be. */
static inline void cursor_fail(struct cursor *cur)
{
	cur->at = cur->end;
	cur->overran = true;
}

/* The next `size` bytes as a cursor of their own; an empty, overran one if they are not there. */
static inline struct cursor cursor_take(struct cursor *cur, u64 size)
{
	if (size > cursor_left(cur)) {
		cursor_fail(cur);
		return *cur;
	}
	cur->at += size;
	return (struct cursor){ .at = cur->at - size, .end = cur->at, .overran = false };
}

/* An unsigned number of 1 to 8 bytes. */
static inline u64 cursor_number(struct cursor *cur, size_t size)
{
	struct cursor bytes = cursor_take(cur, size);
	u64 number = 0;

	if (!bytes.overran)
		memcpy(&number, bytes.at, size);
	return number;
}

static inline u8 cursor_u8(struct cursor *cur)
{
	return (u8)cursor_number(cur, 1);
}

static inline u16 cursor_u16(struct cursor *cur)
{
	return (u16)cursor_number(cur, 2);
}

static inline u32 cursor_u32(struct cursor *cur)
{
	return (u32)cursor_number(cur, 4);
}

static inline u64 cursor_u64(struct cursor *cur)
{
	return cursor_number(cur, 8);
}

static inline u64 cursor_varint(struct cursor *cur)
{
	u64 number = 0;

	for (unsigned shift = 0; shift < 64 && cur->at < cur->end; shift += 7) {
		u8 byte = *cur->at++;

		number |= (u64)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
	cursor_fail(cur);
	return 0;
}

/* A varint that must be under `limit`. */
static inline u64 cursor_below(struct cursor *cur, u64 limit)
{
	u64 number = cursor_varint(cur);

	if (number < limit)
		return number;
	cursor_fail(cur);
	return 0;
}

static inline s64 unzigzag(u64 number)
{
	return (s64)((number >> 1) ^ -(number & 1));
}

/* A varint length, then that many bytes. */
static inline struct cursor cursor_sized(struct cursor *cur)
{
	return cursor_take(cur, cursor_varint(cur));
}
