#include "runtimes/ruby/layout.h"

/* clang-format off */
const struct versioned_layout ruby_layouts[] = {
	{ .major = 3, .minor = 1, LAYOUT(ruby_layout,
		.threads = { .root_groups = 8, .group_next = 0, .group_threads = -264,
			     .thread_next = 0, .thread_id = 80, .thread_state = 40, .state_frame = 16 },
		.state_stack = 0, .state_stack_words = 8,
		.frame_sz = 64, .frame_pc = 0, .frame_iseq = 16, .frame_environment = 32,
		.iseq_body = 16,
		.body_code = 8, .body_path = 64, .body_label = 80, .body_entries = 120,
		.body_entry_count = 136, .body_ranks = 144,
		.entry_sz = 12,
		.string_length = 16, .string_pointer = 24, .string_embedded = 16,
		.array_pointer = 32, .array_embedded = 16
	) },
	{ 0 },
};
