/* One process's V8, and what the objects of its heap tell. Addresses of objects have their tag. */
#pragma once

#include "runtimes/common/code_reader.h"
#include "runtimes/v8/layout.h"

#define V8_FRAME_TYPE "v8js"
#define V8_NO_POSITION (-1)
#define V8_ARRAY_LENGTH_AT 8
#define V8_ARRAY_DATA_AT 16

struct v8 {
	struct code_context *context;
	struct remote_memory *memory;
	struct v8_layout layout;
	const struct image *image;
	u64 replaced_ns; /* when a function was last found in the place of another */
	u64 code_map;	 /* the Map of the objects that hold instructions, once one is found */
};

/* The kinds of key in the context's cache. */
enum {
	V8_SCRIPT,
	V8_FUNCTION,
	V8_PLACE,
	V8_SITE,
	V8_BYTECODE,
	V8_CONSTANT,
};

static inline bool v8_is_object(u64 word)
{
	return (word & 3) == V8_POINTER_TAG;
}

/* A small integer has the upper half of its word. Newer versions keep some as plain numbers, in the lower. */
static inline u32 v8_number(u64 word)
{
	return (u32)word ? (u32)word : (u32)(word >> 32);
}

/* 0 unless `object` is one. */
u64 v8_field(struct v8 *v8, u64 object, s64 offset);
/* -1 unless `object` is one. */
s32 v8_type(struct v8 *v8, u64 object);
/* 0 past the end. A weak reference comes as a plain one. */
u64 v8_item(struct v8 *v8, u64 array, u64 index);
/* A copy of a ByteArray, which `into` holds. */
struct cursor v8_bytes(struct v8 *v8, u64 array, struct buffer *into);

/* A table in V8's file. It is empty if that has no symbol for it. */
struct cursor v8_constant(struct v8 *v8, const char *name);

/* Where the characters of a string are. */
struct v8_characters {
	u64 address;
	u32 count, unit_sz;
};

/* False unless it is a string in one piece. */
bool v8_find_characters(struct v8 *v8, u64 string, struct v8_characters *found);
/* In UTF-8, in the context's arena. NULL if it is empty or no string. */
const char *v8_text(struct v8 *v8, u64 string);

/* A SharedFunctionInfo. */
struct js_function {
	struct v8_function_number number;
	u64 identity, seen_ns;
	u64 read_ns;
	u64 bytecode;
	const char *name;
	const struct js_script *script;
	s32 start; /* its position in the script */
};

/* NULL unless it is a function of a script. */
const struct js_function *js_function_at(struct v8 *v8, u64 shared);
/* Among those that have been read. */
const struct js_function *js_function_with(struct v8 *v8, u64 bytecode);
/* Without a position in the script, the line is that where the function starts. */
struct frame js_frame(const struct js_function *function, s32 position);
/* The entry of a table of source positions that covers an offset in code, or 0. */
u64 js_find_position(struct v8 *v8, u64 table, s64 offset);
/* For unoptimized code, at an offset in its bytecode; or with a negative one, for the function as a whole. */
struct named_frames js_name_bytecode(struct v8 *v8, const struct js_function *function, s64 offset);

/*
 * For a return address in Maglev's code, by its data for deoptimizing and its safepoints. May have no names.
 */
struct named_frames js_name_by_translation(struct v8 *v8, u64 data, u64 safepoints, u64 return_offset);

/*
 * A SourcePosition has 30 bits for a position, and above them which inlined call it is in. Both count from 1.
 */
static inline s32 js_script_position(u64 source_position)
{
	return source_position & 1 ? V8_NO_POSITION : (s32)((source_position >> 1) & ((1 << 30) - 1)) - 1;
}

/* A place in compiled code. */
struct js_site {
	u64 holder, identity, seen_ns; /* of the object with the instructions */
	u64 start, end;
	u64 bytecode; /* of the function that it is the code of; 0 for other code */
	const struct js_function *function;
	u64 shared;		   /* of that function, if the code is optimized */
	s64 bytecode_offset;	   /* if it is not; negative if that is not known */
	struct named_frames names; /* if it is */
};

/* NULL if no object of the heap holds that address. A caller's is in its call instruction. */
const struct js_site *js_site_at(struct v8 *v8, u64 address, bool was_stopped);
