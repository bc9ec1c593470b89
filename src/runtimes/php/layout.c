/* Written by scripts/add-layout. */
#include "runtimes/php/layout.h"

/* clang-format off */
const struct versioned_layout php_layouts[] = {
	{ .major = 8, .minor = 1, .machine = EM_X86_64, LAYOUT(php_layout,
		.globals_sz = 1752, .globals_frame = 488, .frame_op = 0, .frame_function = 24,
		.frame_info = 40, .frame_previous = 48, .function_name = 8, .function_class = 16,
		.function_file = 144, .function_ops = 72, .function_op_count = 68, .class_name = 8,
		.op_sz = 32, .op_line = 24, .string_length = 16, .string_text = 24
	) },
	{ .major = 8, .minor = 2, .machine = EM_AARCH64, LAYOUT(php_layout,
		.globals_sz = 1776, .globals_frame = 488, .frame_op = 0, .frame_function = 24,
		.frame_info = 40, .frame_previous = 48, .function_name = 8, .function_class = 16,
		.function_file = 152, .function_ops = 88, .function_op_count = 80, .class_name = 8,
		.op_sz = 32, .op_line = 24, .string_length = 16, .string_text = 24
	) },
	{ .major = 8, .minor = 2, .machine = EM_X86_64, LAYOUT(php_layout,
		.globals_sz = 1800, .globals_frame = 488, .frame_op = 0, .frame_function = 24,
		.frame_info = 40, .frame_previous = 48, .function_name = 8, .function_class = 16,
		.function_file = 152, .function_ops = 88, .function_op_count = 80, .class_name = 8,
		.op_sz = 32, .op_line = 24, .string_length = 16, .string_text = 24
	) },
	{ .major = 8, .minor = 4, .machine = EM_X86_64, LAYOUT(php_layout,
		.globals_sz = 1984, .globals_frame = 488, .frame_op = 0, .frame_function = 24,
		.frame_info = 40, .frame_previous = 48, .function_name = 8, .function_class = 16,
		.function_file = 168, .function_ops = 104, .function_op_count = 96, .class_name = 8,
		.op_sz = 32, .op_line = 24, .string_length = 16, .string_text = 24
	) },
	{ .major = 8, .minor = 5, .machine = EM_X86_64, LAYOUT(php_layout,
		.globals_sz = 1984, .globals_frame = 512, .frame_op = 0, .frame_function = 24,
		.frame_info = 40, .frame_previous = 48, .function_name = 8, .function_class = 16,
		.function_file = 168, .function_ops = 104, .function_op_count = 96, .class_name = 8,
		.op_sz = 32, .op_line = 24, .string_length = 16, .string_text = 24
	) },
	{ 0 },
};
