/* Slots made concrete for one ABI: where each value lies, and the field that shows it. */
#pragma once

#include "base/arena.h"
#include "syscall/decode/slot.h"

struct slot_node {
	const struct slot *slot;
	enum slot_form form;
	u8 width; /* of a number or an address */
	u8 align;
	u32 offset; /* in its structure; for an argument, its register's index */
	u32 size;
	u32 member_count;
	struct slot_node *members; /* or the one target */
};

void layout_slot(struct arena *arena, const struct slot *slot, u32 abi, struct slot_node *node,
		 struct field *field);
size_t slots_count(const struct slot *slots);

static inline u8 abi_word_sz(u32 abi)
{
	return abi ? 4 : 8;
}
