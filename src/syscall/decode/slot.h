/*
 * The language of the syscall table. A slot is an argument, a result or a member of a structure: it says
 * where the value lies, what the kernel side must copy for it, and how it is shown.
 */
#pragma once

#include "model/event.h"
#include "syscall/decode/call_records.h"
#include "syscall/decode/classes.h"

struct call;
struct slot_node;

enum slot_form {
	FORM_NUMBER,
	FORM_FD,
	FORM_CHARS, /* `length` bytes in place, up to a NUL */
	FORM_STRUCT,
	FORM_INLINE, /* a `target` in place */
	FORM_ARRAY,  /* `length` of `target` in place */
	FORM_CUSTOM, /* `length` bytes in place, for `decode` */
	/* The rest are addresses. */
	FORM_STRING,
	FORM_BUFFER,
	FORM_POINTER, /* to one `target`; a count, if there is one, is its size in bytes */
	FORM_VECTOR,  /* to a count of `target` */
	FORM_WALKED,  /* to what the kernel side follows by `step`, for `decode` */
};

/* When the memory behind an address is read. */
enum when {
	WHEN_ENTRY,
	WHEN_BEFORE, /* likewise, but the call writes over it */
	WHEN_SUCCESS,
	WHEN_EXIT,
	WHEN_INTERRUPTED,
	WHEN_BOTH, /* at entry for the members marked `before`, and on success for the others */
};

#define EXTENSIBLE_SZ_MAX 4096
#define WIDTH_LONG 0x80 /* the ABI's word */

/* Each is 1 more than a FROM_* of syscall/decode/call_records.h, so that 0 can mean none. */
#define ARG(index) ((index) + 1)
#define INT_ARG(index) ARG(FROM_INT + (index))
#define POINTED(index) ARG(FROM_POINTED + (index))
#define RESULT ARG(FROM_RESULT)
/* For members only: the int or word behind the address. */
#define NEXT_INT 0x40
#define NEXT_WORD 0x41

/* Bit N is set if member N applies. `bytes` is the structure, or for a call's arguments NULL. */
typedef u64 present_fn(struct call *call, const u8 *bytes);
/* Names the kind of structure that `bytes` are, for its members' `cases`. May return NULL. */
typedef const char *case_fn(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size);
/* `size` is how much of the enclosing structure is left. */
typedef struct value decode_fn(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size);

struct slot {
	const char *name;
	enum slot_form form;
	enum field_type type;
	u8 width;
	bool is_signed, big_endian;
	bool before;
	bool of_result;
	/* A pointer is followed only if its count is its target's size; a member is all that is left. */
	bool exact;
	bool whole; /* a pointer is followed only if its count is at least that size */
	/* A member of which less may be there, or a pointer that may have more. It is then marked as cut. */
	bool partial;
	u32 flags; /* FIELD_* */
	enum field_tag tag;
	const char *strace;
	const struct names *names;
	u64 mask; /* the bits of a member that are its own; 0 for all */
	u8 shift; /* of those, to the right */

	u8 from;		  /* an argument's ARG(), if it is not the next one */
	u16 at[CALL_ABI_COUNT];	  /* a member's AT(), if it does not follow the last with C's padding */
	u16 size[CALL_ABI_COUNT]; /* of a structure, if that is not where its members end */
	u16 least_sz;		  /* of a structure whose size is passed: with less, it is not decoded */
	u32 length; /* or the most that is kept of what an address leads to; 0 for the default */
	enum when when;
	u8 count;
	u8 room;	   /* the ARG() with which an array is empty if it is 0, whatever the result */
	u32 count_max;	   /* the kernel refuses more, so the address is not followed; 0 for no limit */
	enum step_op step; /* that follows the addresses inside this type */

	const struct slot *target;
	const struct slot *members; /* up to one with no name */
	present_fn *present;
	case_fn *case_of;
	const char *cases; /* a member applies in these, parted by spaces, and only if it has bytes */
	decode_fn *decode;
};

enum {
	ONLY_NATIVE = 1,
	ONLY_COMPAT = 2,
};

struct row {
	/* Calls that look alike, parted by spaces. In a variant: names of the argument that selects it. */
	const char *names;
	const struct slot *args; /* in a variant: those behind the one that selects it */
	struct slot ret;	 /* a long if left out */
	u32 classes;		 /* CLASS_* */
	enum call_action action;
	u8 abis; /* 0 for both */
	u8 plan_flags;
	present_fn *present;
	u8 always_present; /* how many of the first arguments `present` never leaves out */

	u8 select;	 /* the ARG() that picks one of `variants` */
	u32 select_mask; /* 0 for every bit */
	const struct names
		*select_names; /* of the bits of that mask, from the lowest; NULL for the argument's own */
	u8 shared_count; /* of the fields that a variant keeps; 0 for those up to the one that selects */
	const struct row *variants; /* up to one with no names */
	const char *becomes; /* the variant is this other call, with its arguments where `arg_from` says */
	const u8 *arg_from;
};

/* As `cases`: wherever no member before it with other cases has applied. */
#define OTHERWISE ""

#define SLOTS(...) \
	(const struct slot[]) \
	{ \
		__VA_ARGS__, \
		{ \
			0 \
		} \
	}
#define NO_ARGS \
	(const struct slot[]) \
	{ \
		{ \
			0 \
		} \
	}
#define STRUCT_OF(...) .form = FORM_STRUCT, .members = SLOTS(__VA_ARGS__)
#define TYPE(...) \
	&(const struct slot) \
	{ \
		"item", __VA_ARGS__ \
	}
#define AT(native, compat) .at = { (native) + 1, (compat) + 1 }

#define SIGNED(bytes) .type = FIELD_INT, .width = (bytes), .is_signed = true
#define UNSIGNED(bytes) .type = FIELD_UINT, .width = (bytes)
#define HEX(bytes) .type = FIELD_HEX, .width = (bytes)
#define NAMED(bytes, table) .type = FIELD_NAMES, .width = (bytes), .names = &table##_names
#define INT SIGNED(4)
#define LONG SIGNED(WIDTH_LONG)
#define S64 SIGNED(8)
#define UINT UNSIGNED(4)
#define ULONG UNSIGNED(WIDTH_LONG)
#define U64 UNSIGNED(8)
#define XLONG HEX(WIDTH_LONG)
#define ADDRESS .type = FIELD_POINTER, .width = WIDTH_LONG
#define ADDRESS64 .type = FIELD_POINTER, .width = 8
#define MODE .type = FIELD_OCTAL, .width = 2
#define PID INT, .flags = FIELD_PID
#define IFINDEX UINT, .flags = FIELD_IFINDEX
#define UID UINT, .names = &no_id_names
#define FLAGS(table) NAMED(4, table)
#define ENUM(table) NAMED(4, table), .is_signed = true
#define SIGNAL ENUM(signal)
#define FD_AS(meaning) .form = FORM_FD, .tag = (meaning)
#define FD FD_AS(TAG_DESCRIPTOR)
#define DIRFD FD_AS(TAG_DIRECTORY), .names = &dirfd_names
#define CHARS(bytes) .form = FORM_CHARS, .length = (bytes)
#define INLINE(type) .form = FORM_INLINE, .target = (type)
#define ARRAY_OF(count, type) .form = FORM_ARRAY, .length = (count), .target = (type)
#define CUSTOM(field_type, bytes, function) \
	.form = FORM_CUSTOM, .type = (field_type), .length = (bytes), .decode = (function)

#define STRING .form = FORM_STRING
#define PATH STRING, .tag = TAG_PATH
#define OBJECT_NAME STRING, .tag = TAG_NAME
#define IN_BYTES(from) .form = FORM_BUFFER, .type = FIELD_BYTES, .count = (from)
#define OUT_BYTES(from) IN_BYTES(from), .when = WHEN_SUCCESS
#define OUT_PATH \
	.form = FORM_BUFFER, .type = FIELD_STRING, .count = RESULT, .when = WHEN_SUCCESS, \
	.length = PATH_SZ_MAX
/* For a structure that newer kernels extend. Its last member is EXTENSION. */
#define EXTENSIBLE(from) .count = (from), .length = EXTENSIBLE_SZ_MAX
#define SIZED(from) .count = (from)
#define POINTER(moment, ...) .form = FORM_POINTER, .when = (moment), .target = (__VA_ARGS__)
#define IN(type) POINTER(WHEN_ENTRY, type)
#define OUT(type) POINTER(WHEN_SUCCESS, type)
#define VECTOR(moment, type, from) .form = FORM_VECTOR, .when = (moment), .target = (type), .count = (from)
/* A number behind a pointer. */
#define BOXED(...) TYPE(__VA_ARGS__, .strace = "[%]")
#define INSTEAD(index) .from = ARG(index), .flags = FIELD_INSTEAD
/* For JSON alone: strace's format has another field in its place. */
#define EXTRA .flags = FIELD_EXTRA
/* An argument that is several numbers in one. It follows the field that has the whole. */
#define PARTS(index, ...) STRUCT_OF(__VA_ARGS__), .from = ARG(index), .flags = FIELD_INSTEAD | FIELD_ORED
#define PART(bits) AT(0, 0), .mask = (bits)
/* Another reading of the result. */
#define OF_RESULT .of_result = true, .from = ARG(0), .flags = FIELD_AFTER
#define VERBOSE .flags = FIELD_VERBOSE
#define GIVES(...) .ret = { "ret", __VA_ARGS__ }
#define MOVES_BYTES(what) .action = (what), GIVES(LONG, .tag = TAG_BYTE_COUNT)
#define VARIANTS(from, ...) \
	.select = (from), .variants = (const struct row[]) \
	{ \
		__VA_ARGS__, \
		{ \
			0 \
		} \
	}
#define MOVED(...) \
	.arg_from = (const u8[CALL_ARG_COUNT]) \
	{ \
		__VA_ARGS__ \
	}

#define BIT(index) ((u64)1 << (index))
#define EVERY_MEMBER UINT64_MAX
