/* Turns bytes into values, as a node says. */
#pragma once

#include "syscall/decode/call.h"
#include "syscall/decode/layout.h"

/* `size` is how many bytes there are; a member that lies past them is absent. */
struct value node_decode(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size);
/* The count that goes with the address at `bytes`. */
u64 node_count(struct call *call, const struct slot_node *node, const u8 *bytes);
/* For a FORM_POINTER whose memory is `count` bytes. */
struct value node_follow(struct call *call, const struct slot_node *node, u64 address, u64 count);
/* The most elements or bytes that are kept of what the node's address leads to. */
u32 node_limit(const struct slot_node *node, u32 string_sz, u32 vector_limit);
/* The numbers of the bits that are set, as an array of `element`. */
struct value bits_decode(struct call *call, const struct slot_node *element, const u8 *bytes,
			 size_t bit_count);

/* For a FORM_NUMBER. Whatever lies above its width is ignored. */
static inline struct value node_number(const struct slot_node *node, u64 number)
{
	unsigned spare = 64 - 8U * node->width;

	if (node->slot->is_signed)
		return value_int((s64)(number << spare) >> spare);
	return value_uint((node->slot->big_endian ? __builtin_bswap64(number) : number << spare) >> spare);
}
