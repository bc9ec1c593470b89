/* Where each version of Ruby keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct ruby_layout {
	struct thread_layout threads;
	__s32 state_stack, state_stack_words;
	__s32 frame_sz, frame_pc, frame_iseq, frame_environment;
	__s32 iseq_body;
	__s32 body_code, body_path, body_label, body_entries, body_entry_count, body_ranks;
	__s32 entry_sz;
	__s32 string_length, string_pointer, string_embedded, array_pointer, array_embedded;
};

extern const struct versioned_layout ruby_layouts[];
