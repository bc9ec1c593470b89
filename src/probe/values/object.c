#include "probe/values/object.h"

#define NESTING_MAX 32

struct pieces pieces_of(struct arena *arena, enum piece_kind kind, const struct formula *formula)
{
	struct piece *piece = arena_alloc(arena, sizeof(*piece));

	*piece = (struct piece){ .kind = kind, .bits = WHOLE_PIECE, .formula = formula };
	return (struct pieces){ .items = piece, .count = 1 };
}

struct object object_of_operand(struct arena *arena, const struct operand *operand, struct type type)
{
	return (struct object){
		.type = type,
		.pieces = pieces_of(arena, operand->in_memory ? PIECE_MEMORY : PIECE_VALUE,
				    formula_of_sum(arena, operand)),
		.bit_offset = operand->shift,
	};
}

struct object object_of_reading(struct arena *arena, enum piece_kind kind, struct reading reading,
				struct type type)
{
	return (struct object){
		.type = type,
		.pieces = pieces_of(arena, reading.is_optimized_out ? PIECE_OPTIMIZED_OUT : kind,
				    reading.formula),
	};
}

/* The piece that holds bit `*offset`, which then counts from that piece. NULL if there is none. */
static const struct piece *piece_at(const struct pieces *pieces, u64 *offset)
{
	for (const struct piece *piece = pieces->items; piece && piece < pieces->items + pieces->count;
	     piece++) {
		if (*offset < piece->bits || piece->bits == WHOLE_PIECE)
			return piece;
		*offset -= piece->bits;
	}
	return NULL;
}

static const struct formula *address_in(struct arena *arena, const struct piece *piece, u64 bit_offset)
{
	return formula_apply(arena, STEP_ADD, piece->formula, (u64)((s64)bit_offset >> 3));
}

static const struct formula *read_piece(struct arena *arena, const struct piece *piece, u64 offset, u64 count)
{
	if (piece->kind == PIECE_VALUE)
		return formula_bits(arena, piece->formula, offset, count, false);
	return formula_bits(
		arena, formula_load(arena, address_in(arena, piece, offset), howmany(offset % 8 + count, 8)),
		offset % 8, count, false);
}

struct reading object_read(struct arena *arena, const struct object *object)
{
	u64 count = object->bit_count ? object->bit_count : 8 * MIN(object->type.size, UINT32_MAX);
	const struct formula *whole = NULL;

	for (u64 done = 0, taken; done < MIN(MAX(count, 1), 64); done += taken) {
		u64 offset = object->bit_offset + done;
		const struct piece *piece = piece_at(&object->pieces, &offset);

		if (!piece || piece->kind == PIECE_OPTIMIZED_OUT || piece->kind == PIECE_POINTER)
			return (struct reading){ .is_optimized_out = true };
		if (!count || count > 64)
			break;
		/* A packed bit field may reach into a ninth byte. */
		taken = MIN(count - done, 64 - offset % 8);
		if (piece->bits != WHOLE_PIECE)
			taken = MIN(taken, piece->bits - offset);
		const struct formula *part = read_piece(arena, piece, offset, taken);

		whole = done ? formula_combine(arena, STEP_OR, whole,
					       formula_apply(arena, STEP_SHIFT_LEFT, part, done))
			     : part;
	}
	return (struct reading){ .formula = formula_bits(arena, whole, 0, count, object->type.is_signed) };
}

struct reading object_address(struct arena *arena, const struct object *object)
{
	u64 offset = object->bit_offset;
	const struct piece *piece = piece_at(&object->pieces, &offset);

	if (piece && piece->kind == PIECE_MEMORY && offset % 8 == 0 && !object->bit_count &&
	    (piece->bits == WHOLE_PIECE || object->type.size <= (piece->bits - offset) / 8))
		return (struct reading){ .formula = address_in(arena, piece, offset) };
	for (size_t i = 0; i < object->pieces.count; i++)
		if (object->pieces.items[i].kind != PIECE_OPTIMIZED_OUT)
			return (struct reading){ 0 };
	return (struct reading){ .is_optimized_out = true };
}

struct type object_target(const struct object *pointer)
{
	return pointer->target ? *pointer->target : type_target(&pointer->type);
}

struct object object_follow(struct arena *arena, const struct object *pointer, struct type target)
{
	u64 offset = pointer->bit_offset;
	const struct piece *piece = piece_at(&pointer->pieces, &offset);

	if (pointer->type.kind == TYPE_ARRAY)
		return object_part(pointer, &(struct type_member){ .type = target });
	if (piece && piece->kind == PIECE_POINTER)
		return (struct object){ .type = target,
					.pieces = piece->target,
					.bit_offset = 8 * piece->target_offset };
	return object_of_reading(arena, PIECE_MEMORY, object_read(arena, pointer), target);
}

struct object object_part(const struct object *whole, const struct type_member *member)
{
	return (struct object){
		.type = member->type,
		.pieces = whole->pieces,
		.bit_offset = whole->bit_offset + member->bit_offset,
		.bit_count = member->bit_count,
	};
}

struct member_search {
	const char *name;
	struct nearest *nearest;
	const struct object *whole;
	struct object *part;
	unsigned depth;
	bool found;
};

static void search_in(struct member_search *search, struct object whole);

static bool try_named(void *context, const struct type_member *member)
{
	struct member_search *search = context;
	/* Rust calls the members of a tuple __0 and so on. */
	bool is_position = !strncmp(member->name, "__", 2) && *search->name >= '0' && *search->name <= '9';

	search->found = !strcmp(member->name + (is_position ? 2 : 0), search->name);
	if (search->found)
		*search->part = object_part(search->whole, member);
	else if (search->nearest && *member->name)
		nearest_offer(search->nearest, member->name, member->name);
	return !search->found;
}

static bool try_unnamed(void *context, const struct type_member *member)
{
	struct member_search *search = context;

	if (!*member->name)
		search_in(search, object_part(search->whole, member));
	return !search->found;
}

/* A class's own members hide those of its bases. */
static void search_in(struct member_search *search, struct object whole)
{
	const struct object *outer = search->whole;

	if (whole.type.kind != TYPE_STRUCT || search->depth == NESTING_MAX)
		return;
	type_complete(&whole.type);
	search->whole = &whole;
	search->depth++;
	whole.type.reader->members(&whole.type, try_named, search);
	if (!search->found)
		whole.type.reader->members(&whole.type, try_unnamed, search);
	search->depth--;
	search->whole = outer;
}

bool object_find_member(const struct object *whole, const char *name, struct object *part,
			struct nearest *nearest)
{
	struct member_search search = { .name = name, .nearest = nearest, .part = part };

	search_in(&search, *whole);
	return search.found;
}
