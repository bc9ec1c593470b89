/* Written by scripts/add-layout. */
#include "runtimes/python/layout.h"

/* clang-format off */
const struct versioned_layout python_layouts[] = {
	{ .major = 3, .minor = 9, .machine = EM_X86_64, LAYOUT(python_layout,
		.threads.root_groups = 32, .threads.group_next = 0, .threads.thread_next = 8,
		.threads.thread_id = 176, .threads.group_threads = 8, .threads.thread_state = 24,
		.threads.state_frame = 32, .frame_code = 32, .frame_previous = 24,
		.frame_last_instruction = 104, .code_name = 112, .code_lines = 120, .object_type = 8,
		.type_size = 32, .code_sz = 176, .code_file = 104, .code_first_line = 40, .bytes_size = 16,
		.bytes_data = 32, .string_length = 16, .string_state = 32, .string_kind_shift = 2,
		.string_ascii = 48, .string_wide = 72
	) },
	{ .major = 3, .minor = 10, .machine = EM_X86_64, LAYOUT(python_layout,
		.threads.root_groups = 32, .threads.group_next = 0, .threads.thread_next = 8,
		.threads.thread_id = 176, .threads.group_threads = 8, .threads.thread_state = 24,
		.threads.state_frame = 32, .frame_code = 32, .frame_previous = 24,
		.frame_last_instruction = 96, .code_name = 112, .code_lines = 120, .object_type = 8,
		.type_size = 32, .code_sz = 176, .code_file = 104, .code_first_line = 40, .bytes_size = 16,
		.bytes_data = 32, .string_length = 16, .string_state = 32, .string_kind_shift = 2,
		.string_ascii = 48, .string_wide = 72
	) },
	{ .major = 3, .minor = 11, .machine = EM_AARCH64, LAYOUT(python_layout,
		.threads.root_groups = 40, .threads.group_next = 0, .threads.thread_next = 8,
		.threads.thread_id = 152, .threads.group_threads = 16, .threads.thread_state = 56,
		.threads.state_frame = 8, .has_cframe = 1, .frame_code = 32, .frame_previous = 48,
		.frame_instruction = 56, .frame_owner = 69, .code_name = 128, .code_first_traceable = 168,
		.cframe_previous = 16, .frame_is_entry = 68, .code_lines = 136, .object_type = 8,
		.type_size = 32, .code_sz = 184, .code_file = 112, .code_first_line = 72, .bytes_size = 16,
		.bytes_data = 32, .string_length = 16, .string_state = 32, .string_kind_shift = 2,
		.string_ascii = 48, .string_wide = 72
	) },
	{ .major = 3, .minor = 11, .machine = EM_X86_64, LAYOUT(python_layout,
		.threads.root_groups = 40, .threads.group_next = 0, .threads.thread_next = 8,
		.threads.thread_id = 152, .threads.group_threads = 16, .threads.thread_state = 56,
		.threads.state_frame = 8, .has_cframe = 1, .frame_code = 32, .frame_previous = 48,
		.frame_instruction = 56, .frame_owner = 69, .code_name = 128, .code_first_traceable = 168,
		.cframe_previous = 16, .frame_is_entry = 68, .code_lines = 136, .object_type = 8,
		.type_size = 32, .code_sz = 184, .code_file = 112, .code_first_line = 72, .bytes_size = 16,
		.bytes_data = 32, .string_length = 16, .string_state = 32, .string_kind_shift = 2,
		.string_ascii = 48, .string_wide = 72
	) },
	{ .major = 3, .minor = 12, .machine = EM_X86_64, LAYOUT(python_layout,
		.threads.root_groups = 40, .threads.group_next = 0, .threads.thread_next = 8,
		.threads.thread_id = 136, .threads.group_threads = 72, .threads.thread_state = 56,
		.threads.state_frame = 0, .has_cframe = 1, .frame_code = 0, .frame_previous = 8,
		.frame_instruction = 56, .frame_owner = 70, .code_name = 128, .code_first_traceable = 176,
		.code_lines = 136, .object_type = 8, .type_size = 32, .code_sz = 192, .code_file = 112,
		.code_first_line = 68, .bytes_size = 16, .bytes_data = 32, .string_length = 16,
		.string_state = 32, .string_kind_shift = 2, .string_ascii = 40, .string_wide = 56
	) },
	{ 0 },
};
