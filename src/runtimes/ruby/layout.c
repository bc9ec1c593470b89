/* Written by scripts/add-layout. */
#include "runtimes/ruby/layout.h"

/* clang-format off */
const struct versioned_layout ruby_layouts[] = {
	{ .major = 3, .minor = 1, LAYOUT(ruby_layout,
		.threads.root_groups = 8, .threads.group_next = 0, .threads.group_threads = -264,
		.threads.thread_next = 0, .threads.thread_id = 80, .threads.thread_state = 40,
		.threads.state_frame = 16, .state_stack = 0, .state_stack_words = 8, .frame_sz = 64,
		.frame_pc = 0, .frame_iseq = 16, .frame_environment = 32, .iseq_body = 16, .body_code = 8,
		.body_path = 64, .body_label = 80, .body_entries = 120, .body_entry_count = 136,
		.body_ranks = 144, .entry_sz = 12, .string_length = 16, .string_pointer = 24,
		.string_embedded = 16, .array_pointer = 32, .array_embedded = 16
	) },
	{ .major = 3, .minor = 2, LAYOUT(ruby_layout,
		.threads.root_groups = 8, .threads.group_next = 0, .threads.group_threads = -264,
		.threads.thread_next = 0, .threads.thread_native = 40, .threads.thread_id = 8,
		.threads.thread_state = 48, .threads.state_frame = 16, .state_stack = 0,
		.state_stack_words = 8, .frame_sz = 64, .frame_pc = 0, .frame_iseq = 16,
		.frame_environment = 32, .iseq_body = 16, .body_code = 8, .body_path = 64, .body_label = 80,
		.body_entries = 112, .body_entry_count = 128, .body_ranks = 136, .entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 24, .array_pointer = 32,
		.array_embedded = 16
	) },
	{ .major = 3, .minor = 3, LAYOUT(ruby_layout,
		.threads.root_groups = 8, .threads.group_next = 0, .threads.group_threads = -176,
		.threads.thread_next = 0, .threads.thread_native = 40, .threads.thread_id = 16,
		.threads.thread_state = 48, .threads.state_frame = 16, .state_stack = 0,
		.state_stack_words = 8, .frame_sz = 56, .frame_pc = 0, .frame_iseq = 16,
		.frame_environment = 32, .iseq_body = 16, .body_code = 8, .body_path = 64, .body_label = 80,
		.body_entries = 112, .body_entry_count = 128, .body_ranks = 136, .entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 24, .array_pointer = 32,
		.array_embedded = 16
	) },
	{ .major = 3, .minor = 4, LAYOUT(ruby_layout,
		.threads.root_groups = 8, .threads.group_next = 0, .threads.group_threads = -176,
		.threads.thread_next = 0, .threads.thread_native = 40, .threads.thread_id = 16,
		.threads.thread_state = 48, .threads.state_frame = 16, .state_stack = 0,
		.state_stack_words = 8, .frame_sz = 56, .frame_pc = 0, .frame_iseq = 16,
		.frame_environment = 32, .iseq_body = 16, .body_code = 8, .body_path = 64, .body_label = 80,
		.body_entries = 112, .body_entry_count = 128, .body_ranks = 136, .entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 24, .array_pointer = 32,
		.array_embedded = 16
	) },
	{ .major = 4, .minor = 0, LAYOUT(ruby_layout,
		.threads.root_groups = 8, .threads.group_next = 0, .threads.group_threads = -184,
		.threads.thread_next = 0, .threads.thread_native = 40, .threads.thread_id = 16,
		.threads.thread_state = 48, .threads.state_frame = 16, .state_stack = 0,
		.state_stack_words = 8, .frame_sz = 56, .frame_pc = 0, .frame_iseq = 16,
		.frame_environment = 32, .iseq_body = 16, .body_code = 8, .body_path = 64, .body_label = 80,
		.body_entries = 112, .body_entry_count = 128, .body_ranks = 136, .entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 24, .array_pointer = 32,
		.array_embedded = 16
	) },
	{ 0 },
};
