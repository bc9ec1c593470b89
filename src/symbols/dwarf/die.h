/* DWARF's debugging information entries, and their attributes. Damage reads as something that is absent. */
#pragma once

#include "symbols/dwarf/units.h"

/* How deep entries are followed into each other. */
#define DIE_DEPTH_MAX 128

struct die {
	struct unit *unit;
	u32 offset; /* in the unit */
	u16 tag;
};

struct attribute {
	struct unit *unit;
	u16 form;
	u64 number;
	struct cursor bytes; /* of a block, an expression or a string in the entry */
};

/* Reads what the unit's root entry says of the whole, without loading the rest. */
bool unit_prepare(struct unit *unit);
/* Where code and lines are described: the skeleton of a split unit, and otherwise itself. */
struct unit *unit_home(struct unit *unit);
/* Entry `index` of the table of addresses. */
bool unit_address(struct unit *unit, u64 index, u64 *address);
/* One value in any form. False for a form that is not known. */
bool attribute_take(struct unit *unit, struct cursor *cur, u16 form, struct attribute *attribute);
const char *attribute_text(const struct attribute *attribute);
bool attribute_address(const struct attribute *attribute, u64 *address);
/* Whether it holds bytes, as an expression does, and no number. */
bool attribute_is_block(const struct attribute *attribute);

bool die_root(struct unit *unit, struct die *root);
bool die_at(struct unit *unit, u64 offset, struct die *die);
/* for (bool more = die_child(&parent, &child); more; more = die_next(&child)) */
bool die_child(const struct die *parent, struct die *child);
bool die_next(struct die *die);
/* Steps through all that lies below an entry, each parent before its children. `*depth` starts as 0. */
bool die_walk(struct die *die, int *depth);

static inline bool die_is(const struct die *one, const struct die *other)
{
	return one->unit == other->unit && one->offset == other->offset;
}

bool die_own_attribute(const struct die *die, u16 name, struct attribute *attribute);
/* This and those below also look in the entries that it is an instance or the definition of. */
bool die_attribute(const struct die *die, u16 name, struct attribute *attribute);
bool die_has(const struct die *die, u16 name);
u64 die_number(const struct die *die, u16 name, u64 otherwise);
const char *die_text(const struct die *die, u16 name);
bool die_reference(const struct die *die, u16 name, struct die *target);
/* The entry that it is in the end an instance of, or else itself. */
struct die die_origin(const struct die *die);
/* A function's name as its symbol would have it. */
const char *die_symbol_name(const struct die *die);
