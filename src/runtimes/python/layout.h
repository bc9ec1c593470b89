/* Where each version of CPython keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct python_layout {
	struct thread_layout threads;
	__s32 cframe_previous; /* in 3.11, when the frames that C code called were marked `is_entry` */
	__s32 frame_code, frame_previous, frame_instruction, frame_is_entry, frame_owner;
	__s32 frame_last_instruction;	     /* before 3.11: a number, in place of a pointer and an owner */
	__s32 frame_copy_index, code_copies; /* where threads have copies of the bytecode */
	__s32 object_type, type_size;
	__s32 code_sz; /* without the bytecode, which from 3.11 on follows it */
	__s32 code_name, code_file, code_first_line, code_lines, code_first_traceable;
	__s32 bytes_size, bytes_data;
	__s32 string_length, string_state, string_kind_shift, string_ascii, string_wide;
	__s32 has_cframe;
};

extern const struct versioned_layout python_layouts[];
