/* What the walkers of interpreters are told about a process, and what they add to its stack records. */
#pragma once

#include "bpf/records.h"

#define WALK_FRAMES_MAX 1024
#define WALK_TEXTS_SZ (96 << 10)
#define WALK_NAME_SZ_MAX 1024
#define WALK_LINES_SZ_MAX 16384
#define WALK_SLOTS_MAX 128
#define WALK_SPARE_SLOTS 8 /* for walks that are preempted, or asleep */

enum walker {
	WALKER_NONE,
	WALKER_PYTHON,
	WALKER_PERL,
	WALKER_PHP,
	WALKER_RUBY,
	WALKER_GO, /* reads labels: the frames are on the stack */
};

/* In the layouts, each member is an offset in the structure that its first word names, or a size. */

/* A list of groups (interpreters, Ractors), each with a list of threads. Offsets count from the links. */
struct thread_layout {
	__s32 root_groups, group_next, group_threads;
	__s32 thread_next, thread_id;
	__s32 thread_state, state_frame; /* a thread that runs code has a pointer at the end of these */
};

struct python_layout {
	struct thread_layout threads;
	__s32 cframe_previous; /* before 3.12, when the frames that C code called were marked `is_entry` */
	__s32 frame_code, frame_previous, frame_instruction, frame_is_entry, frame_owner;
	__s32 object_type;
	__s32 code_name, code_file, code_first_line, code_lines, code_first_traceable, code_instructions;
	__s32 bytes_size, bytes_data;
	__s32 string_length, string_state, string_ascii, string_wide;
	__s32 has_cframe;
};

struct perl_layout {
	__s32 interpreter_sz, interpreter_cop, interpreter_stack;
	__s32 stack_contexts, stack_top, stack_previous;
	__s32 context_sz, context_cop, context_return, context_sub;
	__s32 cop_line, cop_file;
	__s32 value_flags;
	__s32 sub_flags, sub_glob, sub_package;
	__s32 glob_name, glob_package;
	__s32 package_name, package_name_count;
	__s32 key_length, key_text;
};

struct php_layout {
	__s32 globals_sz, globals_frame;
	__s32 frame_op, frame_function, frame_info, frame_previous;
	__s32 function_name, function_class, function_file, function_ops, function_op_count;
	__s32 class_name;
	__s32 op_sz, op_line;
	__s32 string_length, string_text;
};

struct ruby_layout {
	struct thread_layout threads;
	__s32 state_stack, state_stack_words;
	__s32 frame_sz, frame_pc, frame_iseq, frame_environment;
	__s32 iseq_body;
	__s32 body_code, body_path, body_label, body_entries, body_entry_count, body_ranks;
	__s32 entry_sz;
	__s32 string_length, string_pointer, string_embedded, array_pointer, array_embedded;
};

struct go_layout {
	__s32 g_m, g_labels, m_g0, m_curg;
	__s32 labels_are_map; /* before 1.24 */
};

/* A value of the map `walked`, whose keys are pids. */
struct walked_process {
	__u64 root;  /* the address of the variable where a walk starts */
	__u64 check; /* CPython's PyCode_Type */
	__u32 walker;
	union walk_layout {
		struct python_layout python;
		struct perl_layout perl;
		struct php_layout php;
		struct ruby_layout ruby;
		struct go_layout go;
	} layout;
};

enum text_coding {
	TEXT_UNREAD,
	TEXT_LATIN1 = 1, /* these three are the size of a character */
	TEXT_UCS2 = 2,
	TEXT_UCS4 = 4,
	TEXT_BYTES,
};

struct walk_text {
	__u32 at; /* among the texts */
	__u16 size;
	__u8 coding;
	__u8 cut;
};

enum walk_frame_kind {
	WALK_FUNCTION,
	WALK_TOP_LEVEL, /* code outside any function */
	WALK_EVAL,
};

/*
 * A run is the frames that one call of the interpreter's loop serves; the innermost is number 0. For a Go
 * label, `scope` is the key and `name` the value.
 */
struct walk_frame {
	__u64 anchor; /* in a run's last frame: an address in that call's part of the native stack, or 0 */
	__u32 line;   /* with `lines`, the first of the function */
	__u32 instruction;
	__u32 run, kind;
	struct walk_text name, scope, source, lines;
};

/* It is followed by the frames, the innermost first, and those by the texts. */
struct walk_head {
	__u64 root;
	__u32 frame_count, texts_sz;
	__u32 run; /* of the frame being read, and in the end how many have ended */
	__u32 whole;
};
