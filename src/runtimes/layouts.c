#include "runtimes/layouts.h"

/* clang-format off */
const struct versioned_layout python_layouts[] = {
	{ 3, 11, .layout.python = {
		.threads = { .root_groups = 40, .group_next = 0, .group_threads = 16,
			     .thread_next = 8, .thread_id = 152, .thread_state = 56, .state_frame = 8 },
		.frame_code = 32, .frame_instruction = 56,
		.has_cframe = 1,
		.cframe_previous = 16,
		.frame_is_entry = 68, .frame_previous = 48, .frame_owner = 69,
		.object_type = 8,
		.code_name = 128, .code_file = 112, .code_first_line = 72, .code_lines = 136,
		.code_first_traceable = 168, .code_instructions = 184,
		.bytes_size = 16, .bytes_data = 32,
		.string_length = 16, .string_state = 32, .string_ascii = 48, .string_wide = 72,
	} },
	{ 3, 12, .layout.python = {
		.threads = { .root_groups = 40, .group_next = 0, .group_threads = 72,
			     .thread_next = 8, .thread_id = 136, .thread_state = 56, .state_frame = 0 },
		.frame_code = 0, .frame_instruction = 56,
		.has_cframe = 1,
		.cframe_previous = 0,
		.frame_is_entry = 0, .frame_previous = 8, .frame_owner = 70,
		.object_type = 8,
		.code_name = 128, .code_file = 112, .code_first_line = 68, .code_lines = 136,
		.code_first_traceable = 176, .code_instructions = 192,
		.bytes_size = 16, .bytes_data = 32,
		.string_length = 16, .string_state = 32, .string_ascii = 40, .string_wide = 56,
	} },
	{ 3, 13, .layout.python = {
		.threads = { .root_groups = 632, .group_next = 7264, .group_threads = 7344,
			     .thread_next = 8, .thread_id = 152, .thread_state = 72, .state_frame = 0 },
		.frame_code = 0, .frame_instruction = 56,
		.has_cframe = 0,
		.cframe_previous = 0,
		.frame_is_entry = 0, .frame_previous = 8, .frame_owner = 70,
		.object_type = 8,
		.code_name = 128, .code_file = 112, .code_first_line = 68, .code_lines = 136,
		.code_first_traceable = 184, .code_instructions = 200,
		.bytes_size = 16, .bytes_data = 32,
		.string_length = 16, .string_state = 32, .string_ascii = 40, .string_wide = 56,
	} },
	{ 0 },
};

const struct versioned_layout perl_layouts[] = {
	{ 5, 36, .layout.perl = {
		.interpreter_sz = 3768, .interpreter_cop = 208, .interpreter_stack = 224,
		.stack_contexts = 8, .stack_top = 32, .stack_previous = 16,
		.context_sz = 104, .context_cop = 16, .context_return = 48, .context_sub = 72,
		.cop_line = 36, .cop_file = 48,
		.value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32,
		.glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60,
		.key_length = 4, .key_text = 8,
	} },
	{ 0 },
};

const struct versioned_layout php_layouts[] = {
	{ 8, 2, .layout.php = {
		.globals_sz = 1800, .globals_frame = 488,
		.frame_op = 0, .frame_function = 24, .frame_info = 40, .frame_previous = 48,
		.function_name = 8, .function_class = 16, .function_file = 152, .function_ops = 88,
		.function_op_count = 80,
		.class_name = 8,
		.op_sz = 32, .op_line = 24,
		.string_length = 16, .string_text = 24,
	} },
	{ 0 },
};

const struct versioned_layout ruby_layouts[] = {
	{ 3, 1, .layout.ruby = {
		.threads = { .root_groups = 8, .group_next = 0, .group_threads = -264,
			     .thread_next = 0, .thread_id = 80, .thread_state = 40, .state_frame = 16 },
		.state_stack = 0, .state_stack_words = 8,
		.frame_sz = 64, .frame_pc = 0, .frame_iseq = 16, .frame_environment = 32,
		.iseq_body = 16,
		.body_code = 8, .body_path = 64, .body_label = 80, .body_entries = 120,
		.body_entry_count = 136, .body_ranks = 144,
		.entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 16,
		.array_pointer = 32, .array_embedded = 16,
	} },
	{ 0 },
};

const struct versioned_layout go_layouts[] = {
	{ 1, 19, .layout.go = { .g_m = 48, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1 } },
	{ 1, 20, .layout.go = { .g_m = 48, .g_labels = 360, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1 } },
	{ 1, 21, .layout.go = { .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1 } },
	{ 1, 22, .layout.go = { .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1 } },
	{ 1, 23, .layout.go = { .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .labels_are_map = 1 } },
	{ 1, 24, .layout.go = { .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 192, .labels_are_map = 0 } },
	{ 1, 25, .layout.go = { .g_m = 48, .g_labels = 344, .m_g0 = 0, .m_curg = 184, .labels_are_map = 0 } },
	{ 1, 26, .layout.go = { .g_m = 48, .g_labels = 352, .m_g0 = 0, .m_curg = 184, .labels_are_map = 0 } },
	{ 0 },
};
/* clang-format on */
