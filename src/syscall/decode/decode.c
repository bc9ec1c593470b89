#include "syscall/decode/decode.h"

#include <errno.h>

#include "model/codes.h"

static struct value decode_struct(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	u64 present = node->slot->present ? node->slot->present(call, bytes) : EVERY_MEMBER;
	struct value *items = call_values(call, node->member_count);
	const u8 *before = call->before;

	if (!present)
		return (struct value){ 0 };
	call->before = NULL;
	for (u32 i = 0; i < node->member_count; i++) {
		const struct slot_node *member = &node->members[i];
		const u8 *from = member->slot->before ? before : call->only_before ? NULL : bytes;
		bool may_be_short = member->form == FORM_CUSTOM || member->form == FORM_CHARS;

		if (!((present >> i) & 1) || !from ||
		    member->offset + (may_be_short ? 1 : member->size) > size)
			items[i] = (struct value){ 0 };
		else if (member->form == FORM_NUMBER)
			items[i] = node_number(member, load_number(from + member->offset, member->width));
		else
			items[i] = node_decode(call, member, from + member->offset, size - member->offset);
	}
	return value_items(items, node->member_count);
}

/* An element to which nothing applies is left out. */
static struct value decode_elements(struct call *call, const struct slot_node *element, const u8 *bytes,
				    size_t count)
{
	struct value *items = call_values(call, count);
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		items[kept] = node_decode(call, element, bytes + i * element->size, element->size);
		kept += items[kept].state != VALUE_ABSENT;
	}
	return value_items(items, kept);
}

struct value bits_decode(struct call *call, const struct slot_node *element, const u8 *bytes,
			 size_t bit_count)
{
	size_t count = 0;

	for (size_t i = 0; i < bit_count; i++)
		count += (bytes[i / 8] >> (i % 8)) & 1;
	struct value *items = call_values(call, count), *item = items;

	for (u64 i = 0; i < bit_count; i++)
		if ((bytes[i / 8] >> (i % 8)) & 1)
			*item++ = node_decode(call, element, (const u8 *)&i, sizeof(i));
	return value_items(items, count);
}

static u64 pointed_count(struct call *call, u64 address)
{
	struct value now = call_memory(call, address, sizeof(u32)), then;
	bool at_exit = call->at_exit;

	if (now.state != VALUE_SET || now.cut)
		return 0;
	/* The kernel answers with the size that it would have needed, and writes no more than it was offered.
	 */
	call->at_exit = false;
	then = call_memory(call, address, sizeof(u32));
	call->at_exit = at_exit;
	if (then.state != VALUE_SET || then.cut)
		then = now;
	return MIN(load_number((const u8 *)now.bytes, 4), load_number((const u8 *)then.bytes, 4));
}

u64 node_count(struct call *call, const struct slot_node *node, const u8 *bytes)
{
	u32 from = node->slot->count;

	if (from == NEXT_INT || from == NEXT_WORD)
		return load_number(bytes + node->width, from == NEXT_INT ? 4 : node->width);
	if (from == RESULT)
		return (u64)call->record->result;
	from--;
	if (from & FROM_POINTED)
		return pointed_count(call, call_arg(call, from - FROM_POINTED));
	return from & FROM_INT ? (u32)call_arg(call, from - FROM_INT) : call_arg(call, from);
}

u32 node_limit(const struct slot_node *node, u32 string_sz, u32 vector_limit)
{
	if (node->slot->length)
		return node->slot->length;
	if (node->form == FORM_POINTER)
		return node->members->size;
	if (node->form == FORM_STRING)
		return PATH_SZ_MAX;
	return node->form == FORM_VECTOR ? vector_limit : string_sz;
}

static struct value decode_buffer(struct call *call, const struct slot_node *node, u64 address, u64 count)
{
	if (node->slot->step == STEP_IOVEC) {
		count = MIN(count, call->bytes_left);
		call->bytes_left -= count;
	}
	struct value bytes = call_memory(call, address, MIN(count, node_limit(node, call->string_sz, 0)));

	if (bytes.state != VALUE_SET)
		return bytes;
	bytes.cut = bytes.size < count;
	if (node->slot->type == FIELD_STRING)
		bytes.size = (u32)strnlen(bytes.bytes, bytes.size);
	return bytes;
}

static struct value decode_pointer(struct call *call, const struct slot_node *node, u64 address, u64 count)
{
	const struct slot_node *target = node->members;
	size_t size = node->slot->count ? MIN(count, node_limit(node, 0, 0)) : target->size;
	struct value memory = call_memory(call, address, size);
	const u8 *bytes = (const u8 *)memory.bytes;

	if (memory.state != VALUE_SET || memory.cut)
		return value_unreadable(address);
	if (!size || (size < target->size && target->form != FORM_STRUCT && target->form != FORM_CUSTOM))
		return value_pointer(address);
	/* A `present` function may look at any member, so a structure that was passed short is padded. */
	if (size < target->size)
		bytes = memcpy(arena_new(&call->arena, 1, target->size), bytes, size);
	struct value value = node_decode(call, target, bytes, size);

	return value.state == VALUE_ABSENT && !(node->slot->flags & (FIELD_GLUED | FIELD_AFTER | FIELD_EXTRA))
		       ? value_pointer(address)
		       : value;
}

static struct value decode_vector(struct call *call, const struct slot_node *node, u64 address, u64 count)
{
	const struct slot_node *element = node->members;
	struct value memory = call_memory(
		call, address, MIN(count, node_limit(node, 0, call->vector_limit)) * element->size);

	if (memory.state != VALUE_SET)
		return memory;
	struct value vector =
		decode_elements(call, element, (const u8 *)memory.bytes, memory.size / element->size);

	vector.cut = memory.size / element->size < count;
	return vector;
}

static bool was_read(const struct call *call, enum when when)
{
	u32 error = call->ended && !call->succeeded ? (u32)-call->record->result : 0;

	if (when == WHEN_INTERRUPTED)
		return error == EINTR || errno_is_restart(error);
	return when == WHEN_SUCCESS ? call->succeeded : when != WHEN_EXIT || call->ended;
}

/* Sets the decoder up for a structure that is shown as it was before the call as well as after. */
static void recall_entry(struct call *call, const struct slot_node *node, u64 address)
{
	struct value before = call_memory(call, address, node->members->size);

	call->before = before.state == VALUE_SET && !before.cut ? (const u8 *)before.bytes : NULL;
	call->at_exit = call->succeeded;
	call->only_before = !call->succeeded;
}

static struct value decode_address(struct call *call, const struct slot_node *node, const u8 *bytes)
{
	const struct slot *slot = node->slot;
	u64 address = load_number(bytes, node->width);

	if (!address || !was_read(call, slot->when))
		return value_pointer(address);
	if (slot->when == WHEN_BOTH)
		recall_entry(call, node, address);
	else if (slot->when >= WHEN_SUCCESS)
		call->at_exit = true;
	if (slot->when >= WHEN_SUCCESS && call->succeeded)
		call->bytes_left = (u64)call->record->result;
	if (node->form == FORM_STRING)
		return call_string(call, address);
	if (slot->decode)
		return slot->decode(call, node, bytes, node->width);
	u64 count = slot->count ? node_count(call, node, bytes) : 1;

	if (node->form == FORM_BUFFER)
		return decode_buffer(call, node, address, count);
	return node->form == FORM_POINTER ? decode_pointer(call, node, address, count)
					  : decode_vector(call, node, address, count);
}

struct value node_decode(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	switch (node->form) {
	case FORM_NUMBER:
		return node_number(node, load_number(bytes, node->width));
	case FORM_FD:
		return call_fd(call, (int)load_number(bytes, sizeof(int)), node->slot->names);
	case FORM_CHARS:
		return value_bytes(bytes, strnlen((const char *)bytes, MIN(size, node->size)));
	case FORM_STRUCT:
		return decode_struct(call, node, bytes, size);
	case FORM_INLINE:
		return node_decode(call, node->members, bytes, size);
	case FORM_ARRAY:
		return decode_elements(call, node->members, bytes, node->slot->length);
	case FORM_CUSTOM:
		return node->slot->decode(call, node, bytes, size);
	default:
		return decode_address(call, node, bytes);
	}
}
