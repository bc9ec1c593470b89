#include "syscall/decode/layout.h"

size_t slots_count(const struct slot *slots)
{
	size_t count = 0;

	while (slots && slots[count].name)
		count++;
	return count;
}

static u32 round_up(u32 size, u32 align)
{
	return (size + align - 1) / align * align;
}

static void layout_members(struct arena *arena, u32 abi, struct slot_node *node, struct field *field)
{
	const struct slot *slot = node->slot;
	u32 count = (u32)slots_count(slot->members), next = 0, end = 0;
	struct field *fields = arena_new(arena, count, sizeof(*fields));

	node->members = arena_new(arena, count, sizeof(*node->members));
	node->member_count = field->member_count = count;
	field->members = fields;
	for (u32 i = 0; i < count; i++) {
		struct slot_node *member = &node->members[i];

		layout_slot(arena, &slot->members[i], abi, member, &fields[i]);
		member->offset =
			member->slot->at[abi] ? member->slot->at[abi] - 1U : round_up(next, member->align);
		next = member->offset + member->size;
		end = MAX(end, next);
		if (node->form == FORM_STRUCT)
			node->align = MAX(node->align, member->align);
	}
	if (node->form == FORM_STRUCT) {
		node->size = slot->size[abi] ? slot->size[abi] : round_up(end, node->align);
		field->type = FIELD_STRUCT;
	}
}

static void layout_target(struct arena *arena, u32 abi, struct slot_node *node, struct field *field)
{
	const struct slot *slot = node->slot;
	struct field *inner = arena_new(arena, 1, sizeof(*inner));
	struct slot_node *target = arena_new(arena, 1, sizeof(*target));

	layout_slot(arena, slot->target, abi, target, inner);
	node->members = target;
	if (node->form == FORM_INLINE || node->form == FORM_ARRAY) {
		node->size = target->size * MAX(slot->length, 1);
		node->align = target->align;
	}
	if (node->form == FORM_INLINE || node->form == FORM_POINTER) {
		*field = *inner;
		field->name = slot->name;
		field->tag = slot->tag;
		field->flags |= slot->flags;
		field->strace = slot->strace ? slot->strace : inner->strace;
	} else {
		field->type = FIELD_ARRAY;
		field->member_count = 1;
		field->members = inner;
	}
}

void layout_slot(struct arena *arena, const struct slot *slot, u32 abi, struct slot_node *node,
		 struct field *field)
{
	u8 width = slot->width;

	if (width == WIDTH_LONG || (!width && slot->form >= FORM_STRING))
		width = abi_word_sz(abi);
	*field = (struct field){
		.name = slot->name,
		.type = slot->type,
		.flags = slot->flags,
		.names = slot->names,
		.strace = slot->strace,
		.tag = slot->tag,
	};
	if (slot->form == FORM_FD) {
		width = sizeof(int);
		field->type = FIELD_FD;
	} else if (slot->form == FORM_CHARS || slot->form == FORM_STRING) {
		field->type = FIELD_STRING;
	}
	*node = (struct slot_node){
		.slot = slot,
		.form = slot->form,
		.width = width,
		.align = MIN(MAX(width, 1), abi_word_sz(abi)),
		.size = width ? width : slot->length,
	};
	if (slot->members)
		layout_members(arena, abi, node, field);
	if (slot->target)
		layout_target(arena, abi, node, field);
}
