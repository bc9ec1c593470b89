/* A value of the traced code at one site: its type, and where its bits are. */
#pragma once

#include "base/nearest.h"
#include "probe/formula.h"
#include "probe/values/type.h"

#define WHOLE_PIECE (UINT64_MAX >> 1) /* the bits of a piece that is all there is */

enum piece_kind {
	PIECE_OPTIMIZED_OUT,
	PIECE_MEMORY, /* the formula gives its address */
	PIECE_VALUE,
	PIECE_POINTER, /* one that is optimized out, while what it points to is not */
};

struct pieces {
	const struct piece *items;
	size_t count; /* with none, all is optimized out */
};

struct piece {
	enum piece_kind kind;
	u64 bits;
	const struct formula *formula;
	/* Of PIECE_POINTER. */
	struct pieces target;
	u64 target_offset;
};

struct object {
	struct type type;
	struct pieces pieces;
	u64 bit_offset; /* within those */
	u32 bit_count;	/* of a bit field, or 0 */
	/* With this it is a pointer that ktape has made, as by &, and that is what it points to. */
	const struct type *target;
	bool is_unsized; /* a variable of another file, of which not even the size is known */
	/* argN or retval as it stands, whose meaning must not depend on debug information. */
	bool is_numbered;
};

struct reading {
	const struct formula *formula;
	bool is_optimized_out;
};

struct pieces pieces_of(struct arena *arena, enum piece_kind kind, const struct formula *formula);
struct object object_of_operand(struct arena *arena, const struct operand *operand, struct type type);
/* `kind` is PIECE_MEMORY or PIECE_VALUE. */
struct object object_of_reading(struct arena *arena, enum piece_kind kind, struct reading reading,
				struct type type);

/* Its bits, extended by its sign. It cannot be read if there are more than 64. */
struct reading object_read(struct arena *arena, const struct object *object);
/* It cannot be read for an object that is not all in one place in memory. */
struct reading object_address(struct arena *arena, const struct object *object);
/* What a pointer, a reference or an array points to. */
struct type object_target(const struct object *pointer);
/* The object of type `target` that it points to. */
struct object object_follow(struct arena *arena, const struct object *pointer, struct type target);
/* The part of it that `member` describes. */
struct object object_part(const struct object *whole, const struct type_member *member);
/* Looks in base classes and anonymous members too. With `nearest` it offers that the other names. */
bool object_find_member(const struct object *whole, const char *name, struct object *part,
			struct nearest *nearest);
