#include "syscall/decode/decode.h"

#include <errno.h>

#include "model/codes.h"

static bool has_word(const char *words, const char *word)
{
	size_t size = strlen(word);

	for (const char *at = words; (at = strstr(at, word)); at += size)
		if ((at == words || at[-1] == ' ') && (!at[size] || at[size] == ' '))
			return true;
	return false;
}

/* Whether a structure of `size` bytes has enough for this member. */
static bool member_fits(const struct call *call, const struct slot_node *member, size_t size)
{
	const struct slot *slot = member->slot;

	if (slot->exact)
		return member->offset + member->size == size;
	if (member->form != FORM_CUSTOM && member->form != FORM_CHARS && !slot->partial)
		return member->offset + member->size <= size;
	/* An extension that could not be read has no bytes, and says so. */
	return member->offset < size || (!member->size && call->tail_unreadable);
}

static struct value decode_member(struct call *call, const struct slot_node *member, const u8 *bytes,
				  size_t size)
{
	size_t offset = MIN(member->offset, size);

	if (member->form != FORM_NUMBER)
		return node_decode(call, member, bytes + offset, size - offset);
	struct value number = node_number(member, load_number(bytes + offset, member->width));

	if (member->slot->mask)
		number.u = (number.u & member->slot->mask) >> member->slot->shift;
	return number;
}

static struct value decode_struct(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	call->struct_sz = size;
	u64 present = node->slot->present ? node->slot->present(call, bytes) : EVERY_MEMBER;
	const char *kind = node->slot->case_of ? node->slot->case_of(call, node, bytes, size) : NULL;
	struct value *items = call_values(call, node->member_count);
	const u8 *before = call->before;
	bool has_case = false;

	if (!present)
		return (struct value){ 0 };
	call->before = NULL;
	for (u32 i = 0; i < node->member_count; i++) {
		const struct slot_node *member = &node->members[i];
		const u8 *from = member->slot->before ? before : call->only_before ? NULL : bytes;
		const char *cases = member->slot->cases;
		bool applies = !cases || (*cases ? kind && has_word(cases, kind) : !has_case);

		if (!((present >> i) & 1) || !from || !applies || !member_fits(call, member, size))
			items[i] = (struct value){ 0 };
		else
			items[i] = decode_member(call, member, from, size);
		if ((member->slot->flags & FIELD_INSTEAD) && items[i].state != VALUE_SET)
			items[i] = (struct value){ 0 };
		has_case |= cases && *cases && items[i].state != VALUE_ABSENT;
	}
	struct value all = value_items(items, node->member_count);

	all.cut = node->slot->partial && size < node->size;
	return all;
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
	/*
	 * The kernel answers with the size that it would have needed, and writes no more than it was offered.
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
	if (node->slot->step == STEP_IOVEC && call->at_exit) {
		count = MIN(count, call->bytes_left);
		call->bytes_left -= count;
	}
	call->part_sz = count;
	struct value bytes = call_memory(call, address, MIN(count, node_limit(node, call->string_sz, 0)));

	if (bytes.state != VALUE_SET || (bytes.cut && bytes.size < ITEM_PIECE_SZ))
		return value_unreadable(address);
	bytes.cut = bytes.size < count;
	if (node->slot->type == FIELD_STRING)
		bytes.size = (u32)strnlen(bytes.bytes, bytes.size);
	return bytes;
}

struct value node_follow(struct call *call, const struct slot_node *node, u64 address, u64 count)
{
	const struct slot_node *target = node->members;
	size_t size = MIN(node->slot->count ? count : UINT64_MAX, node_limit(node, 0, 0));
	struct value memory = call_memory(call, address, size);
	const u8 *bytes = (const u8 *)memory.bytes;

	if (size < target->slot->least_sz || (node->slot->length == EXTENSIBLE_SZ_MAX && count > size) ||
	    (node->slot->exact && count != target->size) || (node->slot->whole && count < target->size))
		return value_pointer(address);
	if (memory.state != VALUE_SET || memory.size < (node->slot->count ? MIN(size, target->size) : size))
		return value_unreadable(address);
	call->tail_unreadable = memory.cut;
	size = memory.size;
	if ((!size && target->slot->type != FIELD_ARRAY) ||
	    (size < target->size && target->form != FORM_STRUCT && target->form != FORM_CUSTOM))
		return value_pointer(address);
	/* A `present` function may look at any member, so a structure that was passed short is padded. */
	if (size < target->size)
		bytes = memcpy(arena_new(&call->arena, 1, target->size), bytes, size);
	struct value value = node_decode(call, target, bytes, size);

	value.cut |= node->slot->partial && count > size;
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
	size_t readable = memory.size / element->size;

	if (memory.cut && !readable)
		return value_unreadable(address);
	struct value vector = decode_elements(call, element, (const u8 *)memory.bytes, readable);

	vector.cut = readable < count;
	if (memory.cut)
		vector = call_array_faulted(call, vector, address + readable * element->size);
	return vector;
}

/* One that runs into memory that cannot be read counts only if what is shown of it lies before that. */
static struct value decode_string(struct call *call, const struct slot *slot, u64 address)
{
	u32 most = slot->length ?: PATH_SZ_MAX;
	struct value text =
		call_string(call, address, slot->flags & FIELD_SHORT ? MIN(call->string_sz + 1, most) : most);

	/* The kernel reads no further. */
	if (slot->length && text.size >= most) {
		text.size = most;
		text.cut = true;
	}
	return text;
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

	if (address && slot->room && !call_arg(call, slot->room - 1U))
		return value_items(NULL, 0);
	if (!address || !was_read(call, slot->when))
		return value_pointer(address);
	if (slot->when == WHEN_BOTH)
		recall_entry(call, node, address);
	else if (slot->when >= WHEN_SUCCESS)
		call->at_exit = true;
	if (slot->when >= WHEN_SUCCESS && call->succeeded)
		call->bytes_left = (u64)call->record->result;
	if (node->form == FORM_STRING)
		return decode_string(call, slot, address);
	if (slot->decode)
		return slot->decode(call, node, bytes, node->width);
	u64 count = slot->count ? node_count(call, node, bytes) : 1;

	if (slot->count_max && count > slot->count_max)
		return value_pointer(address);
	if (node->form == FORM_BUFFER)
		return decode_buffer(call, node, address, count);
	return node->form == FORM_POINTER ? node_follow(call, node, address, count)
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
