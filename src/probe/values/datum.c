#include "probe/values/datum.h"

#include <stdlib.h>

#define NESTING_MAX 16
#define ENUMERATORS_MAX 8192
#define ENUMERATOR_SZ_MAX 256

/* A string that is an address and a length. */
static const struct string_layout {
	const char *name;	  /* with its namespaces; one that ends in < or a comma goes on */
	const char *length;	  /* the name of that member. The address is the first pointer */
	u8 address_at, length_at; /* for a library that leaves its own types out of a program's DWARF */
} string_layouts[] = {
	{ "std::__cxx11::basic_string<char,", "_M_string_length", .address_at = 0, .length_at = 8 },
	{ "std::basic_string_view<char,", "_M_len", .address_at = 8, .length_at = 0 },
	{ "&str", "length" },
	{ "&mut str", "length" },
	{ "alloc::boxed::Box<str,", "length" },
	{ "alloc::string::String", "len" },
	{ "string", "len" },
};

struct string_parts {
	const struct string_layout *layout;
	const struct object *whole;
	struct object address, length;
	unsigned depth;
};

static bool find_string_parts(void *context, const struct type_member *member)
{
	struct string_parts *parts = context;
	const struct object *outer = parts->whole;
	struct object part = object_part(outer, member);

	if (part.type.kind == TYPE_POINTER && !parts->address.type.kind) {
		parts->address = part;
	} else if (part.type.kind == TYPE_INTEGER && !strcmp(member->name, parts->layout->length)) {
		parts->length = part;
	} else if (part.type.kind == TYPE_STRUCT && parts->depth < NESTING_MAX) {
		parts->whole = &part;
		parts->depth++;
		part.type.reader->members(&part.type, find_string_parts, parts);
		parts->depth--;
		parts->whole = outer;
	}
	return !parts->address.type.kind || !parts->length.type.kind;
}

static const struct string_layout *layout_of(const struct type *type)
{
	const struct string_layout *found = NULL;
	struct buffer name = { 0 };

	if (type->kind != TYPE_STRUCT || !strcasestr(type->name, "str"))
		return NULL;
	type->reader->full_name(type, &name);
	for (size_t i = 0; i < COUNT_OF(string_layouts) && !found; i++) {
		const char *wanted = string_layouts[i].name;
		size_t size = strlen(wanted);

		if (!strncmp(buffer_text(&name), wanted, size + (wanted[size - 1] != ',')))
			found = &string_layouts[i];
	}
	buffer_free(&name);
	/* In C anything may be called string. */
	if (found && !strcmp(found->name, "string") &&
	    (type->reader->is_btf || type->die.unit->language != DW_LANG_Go))
		return NULL;
	return found;
}

static struct object word_at(const struct object *whole, u8 offset)
{
	return object_part(whole,
			   &(struct type_member){ .type = type_word(), .bit_offset = (u64)8 * offset });
}

static bool read_string(struct arena *arena, const struct object *object, struct probe_datum *datum)
{
	struct string_parts parts = { .layout = layout_of(&object->type), .whole = object };

	if (!parts.layout)
		return false;
	if (parts.layout->address_at != parts.layout->length_at) {
		parts.address = word_at(object, parts.layout->address_at);
		parts.length = word_at(object, parts.layout->length_at);
	} else {
		object->type.reader->members(&object->type, find_string_parts, &parts);
		if (!parts.address.type.kind || !parts.length.type.kind)
			return false;
	}
	struct reading address = object_read(arena, &parts.address),
		       length = object_read(arena, &parts.length);

	*datum = (struct probe_datum){
		.type = FIELD_STRING,
		.value = address.formula,
		.length = length.formula,
		.bits = 64,
		.is_optimized_out = address.is_optimized_out || length.is_optimized_out,
	};
	return true;
}

struct enum_names {
	struct arena *arena;
	const struct type *type;
	ARRAY(struct name) list;
};

/* Outputs write these names as they are. */
static bool is_plain(const char *name)
{
	for (const char *at = name; *at; at++)
		if (*at <= ' ' || *at > '~' || *at == '"' || *at == '\\' || at - name == ENUMERATOR_SZ_MAX)
			return false;
	return *name;
}

static bool add_enumerator(void *context, const char *name, u64 value)
{
	struct enum_names *names = context;
	u8 unused_bits = (u8)(64 - 8 * names->type->size);
	struct probe_step extend = { .left = unused_bits,
				     .right = unused_bits,
				     .is_signed = names->type->is_signed };

	if (is_plain(name))
		array_push(&names->list, (struct name)NAME_OF(arena_copy(names->arena, name, strlen(name)),
							      probe_keep_bits(&extend, value)));
	return names->list.count < ENUMERATORS_MAX;
}

static const struct names *names_of(struct arena *arena, const struct type *type)
{
	struct enum_names found = { .arena = arena, .type = type };
	struct names *names = arena_new(arena, 1, sizeof(*names));

	type->reader->enumerators(type, add_enumerator, &found);
	names->rest = REST_DECIMAL;
	names->count = (u32)found.list.count;
	names->items = (void *)arena_copy(arena, found.list.items, found.list.count * sizeof(struct name));
	free(found.list.items);
	return names;
}

struct only_member {
	struct type_member member;
	unsigned count;
};

static bool count_member(void *context, const struct type_member *member)
{
	struct only_member *only = context;

	/* An empty base class, or Rust's PhantomData. */
	if (member->type.kind == TYPE_STRUCT && member->type.size <= (*member->name ? 0 : 1))
		return true;
	only->member = *member;
	return ++only->count < 2;
}

/* A structure around one number stands for that, as kuid_t, atomic_t and std::atomic do. */
static struct object unwrap(struct object object)
{
	struct object inner = object;

	for (int i = 0;
	     i < NESTING_MAX && inner.type.kind == TYPE_STRUCT && inner.type.size - 1 < sizeof(u64); i++) {
		struct only_member only = { 0 };

		inner.type.reader->members(&inner.type, count_member, &only);
		if (only.count != 1 || only.member.type.size != inner.type.size)
			break;
		inner = object_part(&inner, &only.member);
	}
	return inner.type.kind == TYPE_STRUCT || inner.type.kind == TYPE_ARRAY ? object : inner;
}

static struct probe_datum datum_of_address(struct arena *arena, const struct object *object)
{
	struct reading address = object_address(arena, object);
	struct probe_datum datum = { .type = FIELD_POINTER,
				     .value = address.formula,
				     .bits = 64,
				     .is_optimized_out = address.is_optimized_out };

	if (object->type.kind == TYPE_ARRAY) {
		struct type element = type_target(&object->type);

		/* A flexible array has no count. */
		if (element.size == 1 && element.kind == TYPE_INTEGER)
			datum.array_sz =
				object->type.count ? (u32)MIN(object->type.count, UINT32_MAX) : UINT32_MAX;
	} else if (object->type.kind == TYPE_STRUCT && *object->type.name) {
		datum.target = arena_copy(arena, object->type.name, strlen(object->type.name));
	}
	return datum;
}

static enum field_type field_type_of(const struct type *type, bool with_names)
{
	if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
		return FIELD_POINTER;
	if (type->kind == TYPE_FLOAT)
		return FIELD_FLOAT;
	if (type->kind == TYPE_BOOL && (with_names || type->reader->is_btf))
		return FIELD_BOOL;
	if (type->kind == TYPE_ENUM && with_names)
		return FIELD_NAMES;
	if (type->kind == TYPE_STRUCT && !type->reader->is_btf)
		return FIELD_HEX;
	return type->is_signed ? FIELD_INT : FIELD_UINT;
}

static struct probe_datum datum_of_number(struct arena *arena, const struct object *object, bool with_names)
{
	const struct type *type = &object->type;
	struct reading reading = object_read(arena, object);
	struct probe_datum datum = {
		.type = field_type_of(type, with_names),
		.value = reading.formula,
		.bits = (u8)MIN(object->bit_count ? object->bit_count : 8 * MIN(type->size, 16), 128),
		.is_signed = type->is_signed,
		.is_optimized_out = reading.is_optimized_out,
	};

	if (datum.type == FIELD_FLOAT && type->size != sizeof(float) && type->size != sizeof(double))
		datum.value = NULL;
	if (datum.type == FIELD_NAMES && type->size - 1 < sizeof(u64))
		datum.names = names_of(arena, type);
	else if (datum.type == FIELD_NAMES)
		datum.type = FIELD_UINT;
	if (datum.type == FIELD_POINTER && with_names) {
		struct type target = object_target(object);

		if (*target.name)
			datum.target = arena_copy(arena, target.name, strlen(target.name));
	}
	return datum;
}

struct probe_datum datum_of_object(struct arena *arena, struct object object, enum field_form form,
				   bool with_names)
{
	bool wants_text = form == AS_STR || form == AS_BUF;
	struct probe_datum datum;

	if (object.type.kind == TYPE_VOID)
		return (struct probe_datum){ 0 };
	if (object.type.kind == TYPE_REFERENCE && !object.is_numbered)
		object = object_follow(arena, &object, object_target(&object));
	if ((wants_text || form == AS_IS) && read_string(arena, &object, &datum))
		return datum;
	/* Rust's references are pointers whose names start with &. */
	if ((object.type.kind == TYPE_POINTER || object.type.kind == TYPE_REFERENCE) &&
	    (wants_text || (form == AS_IS && *object.type.name == '&'))) {
		struct object target = object_follow(arena, &object, object_target(&object));

		if (read_string(arena, &target, &datum))
			return datum;
	}
	object = unwrap(object);
	if (object.type.kind == TYPE_ARRAY ||
	    (object.type.kind > TYPE_ARRAY && object.type.size - 1 >= sizeof(u64)))
		return datum_of_address(arena, &object);
	return datum_of_number(arena, &object, with_names);
}
