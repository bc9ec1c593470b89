/* Writes the wire format of Protocol Buffers. A field is written whatever its value, 0 included. */
#pragma once

#include "base/buffer.h"

enum protobuf_wire {
	PROTOBUF_VARINT = 0,
	PROTOBUF_FIXED64 = 1,
	PROTOBUF_SIZED = 2
};

static inline void protobuf_tag(struct buffer *out, u32 field, enum protobuf_wire wire)
{
	buffer_add_varint(out, ((u64)field << 3) | wire);
}

/* uint32, uint64, bool and enum; int32 and int64 too, once widened with their sign. */
static inline void protobuf_number(struct buffer *out, u32 field, u64 number)
{
	char *end = varint_put(varint_put(buffer_room(out, 15), (u64)field << 3), number);

	out->size = (size_t)(end - out->data);
}

static inline void protobuf_fixed64(struct buffer *out, u32 field, u64 number)
{
	protobuf_tag(out, field, PROTOBUF_FIXED64);
	buffer_add(out, &number, sizeof(number));
}

static inline void protobuf_bytes(struct buffer *out, u32 field, const void *bytes, size_t size)
{
	protobuf_tag(out, field, PROTOBUF_SIZED);
	buffer_add_sized(out, bytes, size);
}

/* Readers of a `string` field may refuse text that is not UTF-8. */
static inline void protobuf_text(struct buffer *out, u32 field, const char *text)
{
	protobuf_bytes(out, field, text, strlen(text));
}

/*
 * Starts a nested message, a packed list (add its items with buffer_add_varint) or text that is written in
 * place. Give the result to protobuf_end(), innermost first.
 */
static inline size_t protobuf_begin(struct buffer *out, u32 field)
{
	protobuf_tag(out, field, PROTOBUF_SIZED);
	buffer_add_char(out, 0);
	return out->size;
}

void protobuf_end_long(struct buffer *out, size_t start);

static inline void protobuf_end(struct buffer *out, size_t start)
{
	if (out->size - start < 0x80)
		out->data[start - 1] = (char)(out->size - start);
	else
		protobuf_end_long(out, start);
}
