/* Where a V8 keeps what is read of it, by the v8dbg_ constants that it exports for debuggers. */
#pragma once

#include "runtimes/common/layout.h"

/* Bytes below a frame's pointer. A frame that is not a function's has a small number for its context. */
#define V8_CONTEXT_AT 8
#define V8_FUNCTION_AT 16
#define V8_BYTECODE_AT 32
#define V8_BYTECODE_OFFSET_AT 40
#define V8_POINTER_TAG 1
#define V8_SCRIPT_ID_AT 68 /* the half of the word that holds the number */

/* A member that starts with `type` is an instance type. The others are offsets, or indexes of arrays. */
struct v8_layout {
	__s32 major;
	__s32 type_code, type_stream, type_shared, type_scope, type_script, type_interpreter_data,
		type_positions;
	__s32 function_shared, shared_name, shared_script, shared_number;
	__s32 script_source, script_name, scope_variables;
	__s32 bytecode_data, bytecode_positions;
	__s32 code_positions, code_stream, code_start, code_size, code_flags, kind_baseline;
	__s32 deopt_literals, deopt_shared, deopt_wrapped_shared, deopt_inlinings;
};

/* No two functions of an isolate have the same: the script's id, and the function's in that. */
struct v8_function_number {
	__u32 script, function;
};

/* A walk's texts go on with one of these for each function on the chain of frame pointers. */
struct v8_hint {
	__u64 frame, shared;
	struct v8_function_number number;
};

#ifndef __bpf__
#include "symbols/image.h"

/* False if the constants are of a build that is not understood. */
bool v8_layout_read(struct v8_layout *layout, const struct image *image);
#endif
