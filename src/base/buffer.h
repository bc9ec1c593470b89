/* Bytes that grow at the end, and typed arrays that do. Both start out zeroed. */
#pragma once

#include <string.h>

#include "base/base.h"

struct buffer {
	char *data;
	size_t size, capacity;
};

void buffer_grow(struct buffer *buf, size_t more);
void buffer_free(struct buffer *buf);
void buffer_printf(struct buffer *buf, const char *format, ...) PRINTF_LIKE(2);
/* Right-aligned in `width` columns, filled with `fill`. */
void buffer_add_padded(struct buffer *buf, u64 number, unsigned width, char fill);
void buffer_add_hex(struct buffer *buf, u64 number); /* with 0x */
void buffer_add_hex_bytes(struct buffer *buf, const void *bytes, size_t size);

/* Where the next `more` bytes go. The caller adds what it wrote to buf->size. */
static inline char *buffer_room(struct buffer *buf, size_t more)
{
	if (__builtin_expect(buf->capacity - buf->size <= more, 0))
		buffer_grow(buf, more);
	return buf->data + buf->size;
}

static inline void buffer_add(struct buffer *buf, const void *bytes, size_t size)
{
	if (size)
		memcpy(buffer_room(buf, size), bytes, size);
	buf->size += size;
}

static inline void buffer_add_char(struct buffer *buf, char byte)
{
	*buffer_room(buf, 1) = byte;
	buf->size++;
}

static inline void buffer_add_text(struct buffer *buf, const char *text)
{
	buffer_add(buf, text, strlen(text));
}

/* The contents as a C string, valid until the next change. */
static inline const char *buffer_text(struct buffer *buf)
{
	*buffer_room(buf, 1) = '\0';
	return buf->data;
}

static inline void buffer_add_unsigned(struct buffer *buf, u64 number)
{
	if (number < 10)
		buffer_add_char(buf, (char)('0' + number));
	else
		buffer_add_padded(buf, number, 0, ' ');
}

static inline void buffer_add_signed(struct buffer *buf, s64 number)
{
	if (number < 0)
		buffer_add_char(buf, '-');
	buffer_add_unsigned(buf, number < 0 ? -(u64)number : (u64)number);
}

/* Writes at most 10 bytes and returns their end. */
static inline char *varint_put(char *at, u64 number)
{
	for (; number > 0x7f; number >>= 7)
		*at++ = (char)(number | 0x80);
	*at++ = (char)number;
	return at;
}

static inline void buffer_add_varint(struct buffer *buf, u64 number)
{
	char *end = varint_put(buffer_room(buf, 10), number);

	buf->size = (size_t)(end - buf->data);
}

static inline u64 zigzag(s64 number)
{
	return ((u64)number << 1) ^ (u64)(number >> 63);
}

/* A varint length, then the bytes. */
static inline void buffer_add_sized(struct buffer *buf, const void *bytes, size_t size)
{
	buffer_add_varint(buf, size);
	buffer_add(buf, bytes, size);
}

#define ARRAY(type) \
	struct { \
		__typeof__(type) *items; \
		size_t count, capacity; \
	}

/* Appends; release with free(array.items). Pointers into the array go stale. */
#define array_push(array, ...) \
	do { \
		if ((array)->count == (array)->capacity) { \
			(array)->capacity = MAX((array)->capacity * 2, 8); \
			(array)->items = memory_resize((array)->items, (array)->capacity, \
						       sizeof(__typeof__(*(array)->items))); \
		} \
		(array)->items[(array)->count] = (__VA_ARGS__); \
		(array)->count++; \
	} while (0)
