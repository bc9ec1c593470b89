/*
 * A type of the traced code, whether DWARF or BTF describes it. Typedefs and qualifiers are looked through.
 */
#pragma once

#include <bpf/btf.h>

#include "symbols/dwarf/debuginfo.h"

#define TYPE_NAME_SZ 64

enum type_kind {
	TYPE_UNKNOWN, /* a word, of which nothing says what it means */
	TYPE_VOID,
	TYPE_INTEGER,
	TYPE_BOOL,
	TYPE_FLOAT,
	TYPE_ENUM,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_ARRAY,
	TYPE_STRUCT, /* or a union or class */
	TYPE_OTHER,  /* a function, a complex number */
};

struct type {
	enum type_kind kind;
	bool is_signed;
	u64 size;		 /* 0 if it is not known */
	u64 count;		 /* of an array's elements; 0 if it is not known */
	char name[TYPE_NAME_SZ]; /* its start */

	const struct type_reader *reader; /* NULL for one that ktape has made up */
	union {
		struct {
			struct debuginfo *info;
			struct die die;
			u32 dimension; /* of an array that has several */
		};
		struct {
			const struct btf *btf;
			u32 id;
		};
	};
};

struct type_member {
	const char *name; /* "" for a base class or an anonymous member */
	struct type type;
	u64 bit_offset;
	u32 bit_count; /* of a bit field, or 0 */
};

/* These return whether to go on. */
typedef bool member_fn(void *context, const struct type_member *member);
typedef bool enumerator_fn(void *context, const char *name, u64 value);

struct type_reader {
	bool is_btf;
	/* What a pointer or reference points to, or an array's element. */
	struct type (*target)(const struct type *type);
	/* Replaces a structure that is only declared by its definition, if there is one. */
	void (*complete)(struct type *type);
	void (*members)(const struct type *type, member_fn *found, void *context);
	void (*enumerators)(const struct type *type, enumerator_fn *found, void *context);
	/* Appends the name, with the namespaces around it. */
	void (*full_name)(const struct type *type, struct buffer *out);
};

/* The type of a variable, a member or a function's result. */
struct type type_of_die(struct debuginfo *info, const struct die *die);
struct type type_from_btf(const struct btf *btf, u32 id);

static inline struct type type_word(void)
{
	return (struct type){ .kind = TYPE_UNKNOWN, .is_signed = true, .size = sizeof(u64) };
}

static inline struct type type_integer(u64 size, bool is_signed)
{
	return (struct type){ .kind = TYPE_INTEGER, .is_signed = is_signed, .size = size };
}

static inline struct type type_target(const struct type *type)
{
	return type->reader ? type->reader->target(type) : type_word();
}

static inline void type_complete(struct type *type)
{
	if (type->kind == TYPE_STRUCT && type->reader)
		type->reader->complete(type);
}

/* Whether a calling convention passes it as an integer. */
static inline bool type_is_word(const struct type *type)
{
	return type->kind >= TYPE_INTEGER && type->kind <= TYPE_REFERENCE && type->kind != TYPE_FLOAT &&
	       type->size - 1 < sizeof(u64);
}
