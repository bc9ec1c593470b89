#include "runtimes/v8/heap.h"

#include "symbols/exports.h"

#define MAP_TYPE_AT 12
#define BYTES_SZ_MAX (4 << 20)
#define CONSTANT_SZ_MAX 4096
#define WEAK_MARK 2
#define STRING_LENGTH_AT 12
#define STRING_DATA_AT 16 /* or its first part, its parent or its resource */
#define STRING_MORE_AT 24 /* its second part, its offset or its resource's data */
#define STRING_DEPTH_MAX 8

/* Bits of a string's instance type. */
enum {
	STRING_SEQUENTIAL = 0,
	STRING_CONS = 1,
	STRING_EXTERNAL = 2,
	STRING_SLICED = 3,
	STRING_THIN = 5,
	STRING_FORM_MASK = 7,
	STRING_ONE_BYTE = 8,
	STRING_UNCACHED = 16,
	FIRST_OTHER_TYPE = 128,
};

u64 v8_field(struct v8 *v8, u64 object, s64 offset)
{
	return v8_is_object(object) ? remote_word(v8->memory, object - V8_POINTER_TAG + (u64)offset) : 0;
}

/* The Map of a Map is its own. */
s32 v8_type(struct v8 *v8, u64 object)
{
	u64 map = v8_field(v8, object, 0), meta = v8_field(v8, map, 0);

	if (!v8_is_object(meta) || v8_field(v8, meta, 0) != meta)
		return -1;
	return (u16)v8_field(v8, map, MAP_TYPE_AT);
}

u64 v8_item(struct v8 *v8, u64 array, u64 index)
{
	if (index >= v8_number(v8_field(v8, array, V8_ARRAY_LENGTH_AT)))
		return 0;
	u64 item = v8_field(v8, array, (s64)(V8_ARRAY_DATA_AT + index * sizeof(u64)));

	return item & V8_POINTER_TAG ? item & ~(u64)WEAK_MARK : item;
}

struct cursor v8_bytes(struct v8 *v8, u64 array, struct buffer *into)
{
	size_t size = v8_number(v8_field(v8, array, V8_ARRAY_LENGTH_AT));

	if (size > BYTES_SZ_MAX || !remote_read(v8->memory, array - V8_POINTER_TAG + V8_ARRAY_DATA_AT,
						buffer_room(into, size), size))
		size = 0;
	return cursor_over(into->data, size);
}

struct cursor v8_constant(struct v8 *v8, const char *name)
{
	struct code_context *context = v8->context;
	u64 key = code_key(V8_CONSTANT, hash_text(0, name), 0);
	struct cursor *table = map_get(&context->cache, key);
	GElf_Sym symbol;

	if (table)
		return *table;
	map_put(&context->cache, key, table = arena_alloc(&context->arena, sizeof(*table)));
	size_t size = symbol_find(v8->image, name, &symbol) ? MIN(symbol.st_size, CONSTANT_SZ_MAX) : 0;
	void *bytes = arena_alloc(&context->arena, size);

	*table = cursor_over(bytes, size && symbol_read(v8->image, name, 0, bytes, size) ? size : 0);
	return *table;
}

static u32 length_of(struct v8 *v8, u64 string)
{
	return (u32)(v8_field(v8, string, STRING_LENGTH_AT - 4) >> 32);
}

static bool is_string(s32 type)
{
	return type >= 0 && type < FIRST_OTHER_TYPE;
}

bool v8_find_characters(struct v8 *v8, u64 string, struct v8_characters *found)
{
	u64 skipped = 0;

	found->count = length_of(v8, string);
	for (int depth = 0; depth < STRING_DEPTH_MAX; depth++) {
		s32 type = v8_type(v8, string), form = type & STRING_FORM_MASK;
		u64 more = form == STRING_SEQUENTIAL ? 0 : v8_field(v8, string, STRING_MORE_AT);

		if (!is_string(type) || (form == STRING_CONS && length_of(v8, more)) ||
		    (form == STRING_EXTERNAL && (type & STRING_UNCACHED)))
			break;
		if (form == STRING_SEQUENTIAL || form == STRING_EXTERNAL) {
			found->unit_sz = type & STRING_ONE_BYTE ? 1 : 2;
			found->address =
				form == STRING_EXTERNAL ? more : string - V8_POINTER_TAG + STRING_DATA_AT;
			found->address += skipped * found->unit_sz;
			return true;
		}
		skipped += form == STRING_SLICED ? v8_number(more) : 0;
		string = v8_field(v8, string, STRING_DATA_AT);
	}
	return false;
}

struct utf16 {
	u16 units[WALK_NAME_SZ_MAX];
	size_t count;
};

static bool add_units(struct v8 *v8, struct utf16 *text, u64 string, int depth)
{
	struct v8_characters piece;

	if (v8_find_characters(v8, string, &piece)) {
		for (u32 i = 0; i < piece.count && text->count < COUNT_OF(text->units); i++)
			if (!(text->units[text->count++] = (u16)remote_number(
				      v8->memory, piece.address + (u64)i * piece.unit_sz, piece.unit_sz)))
				return false;
		return true;
	}
	s32 type = v8_type(v8, string);

	return is_string(type) && (type & STRING_FORM_MASK) == STRING_CONS && depth < STRING_DEPTH_MAX &&
	       add_units(v8, text, v8_field(v8, string, STRING_DATA_AT), depth + 1) &&
	       add_units(v8, text, v8_field(v8, string, STRING_MORE_AT), depth + 1);
}

const char *v8_text(struct v8 *v8, u64 string)
{
	struct utf16 text;

	text.count = 0;
	if (!add_units(v8, &text, string, 0) || !text.count)
		return NULL;
	return utf16_text(text.units, text.count, length_of(v8, string) > text.count, &v8->context->arena);
}
