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

static unsigned decimal_digits(u64 number)
{
	unsigned count = 1;

	for (; number >= 10000; number /= 10000)
		count += 4;
	return count + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* printf costs more than all the rest of printing an event. */
void buffer_add_padded(struct buffer *buf, u64 number, unsigned width, char fill)
{
	unsigned digits = decimal_digits(number), size = MAX(digits, width);
	char *start = buffer_room(buf, size), *at = start + size;

	for (; number >= 100; number /= 100) {
		unsigned pair = number % 100;

		*--at = (char)('0' + pair % 10);
		*--at = (char)('0' + pair / 10);
	}
	*--at = (char)('0' + (unsigned)number % 10);
	if (number >= 10)
		*--at = (char)('0' + (unsigned)number / 10);
	while (at > start)
		*--at = fill;
	buf->size += size;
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
