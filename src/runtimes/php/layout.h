/* Where each version of PHP keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct php_layout {
	__s32 globals_sz, globals_frame;
	__s32 frame_op, frame_function, frame_info, frame_previous;
	__s32 function_name, function_class, function_file, function_ops, function_op_count;
	__s32 class_name;
	__s32 op_sz, op_line;
	__s32 string_length, string_text;
};

extern const struct versioned_layout php_layouts[];
