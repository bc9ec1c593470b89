#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char hex_digits[] = "0123456789abcdef";

void buffer_grow(struct buffer *buf, size_t more)
{
	buf->capacity = MAX(buf->capacity * 2, buf->size + more + 64);
	buf->data = memory_resize(buf->data, buf->capacity, 1);
}

void buffer_free(struct buffer *buf)
{
	free(buf->data);
	*buf = (struct buffer){ 0 };
}

void buffer_printf(struct buffer *buf, const char *format, ...)
{
	va_list args, again;

	va_start(args, format);
	va_copy(again, args);
	size_t size = (size_t)vsnprintf(NULL, 0, format, args);

	vsnprintf(buffer_room(buf, size + 1), size + 1, format, again);
	buf->size += size;
	va_end(again);
	va_end(args);
}

/* Eight digits, the first in the lowest byte and each as a number. All are worked out side by side. */
static inline u64 eight_digits(u32 number)
{
	u64 fours = (number / 10000) | ((u64)(number % 10000) << 32);
	u64 hundreds = ((fours * 10486) >> 20) & 0x7f0000007fULL;
	u64 pairs = hundreds | ((fours - 100 * hundreds) << 16);
	u64 tens = ((pairs * 103) >> 10) & 0x000f000f000f000fULL;

	return tens | ((pairs - 10 * tens) << 8);
}

/* printf costs more than all the rest of printing an event. */
void buffer_add_padded(struct buffer *buf, u64 number, unsigned width, char fill)
{
	const u64 zeros = 0x3030303030303030ULL, eight_places = 100000000;
	u32 lower[2];
	unsigned lower_count = 0;

	for (; number >= eight_places; number /= eight_places)
		lower[lower_count++] = (u32)(number % eight_places);
	u64 first = eight_digits((u32)number);
	unsigned first_sz = 8 - (unsigned)__builtin_ctzll(first | (1ULL << 56)) / 8;
	char *at = buffer_room(buf, width + 24);

	for (unsigned size = first_sz + 8 * lower_count; size < width; size++)
		*at++ = fill;
	first = (first | zeros) >> (8 * (8 - first_sz));
	memcpy(at, &first, 8);
	for (at += first_sz; lower_count--; at += 8)
		memcpy(at, &(u64){ eight_digits(lower[lower_count]) | zeros }, 8);
	buf->size = (size_t)(at - buf->data);
}

void buffer_add_hex(struct buffer *buf, u64 number)
{
	unsigned digits = (67 - (unsigned)__builtin_clzll(number | 1)) / 4;
	char *at = buffer_room(buf, 18);

	at[0] = '0';
	at[1] = 'x';
	for (unsigned i = digits; i; i--, number >>= 4)
		at[1 + i] = hex_digits[number & 15];
	buf->size += 2 + digits;
}

void buffer_add_hex_bytes(struct buffer *buf, const void *bytes, size_t size)
{
	char *at = buffer_room(buf, 2 * size);

	for (const u8 *byte = bytes; byte < (const u8 *)bytes + size; byte++) {
		*at++ = hex_digits[*byte >> 4];
		*at++ = hex_digits[*byte & 15];
	}
	buf->size += 2 * size;
}
