/* Where each version of Perl keeps what the walker reads. */
#pragma once

#include "runtimes/common/layout.h"

struct perl_layout {
	__s32 interpreter_sz, interpreter_cop, interpreter_stack;
	__s32 stack_contexts, stack_top, stack_previous;
	__s32 context_sz, context_cop, context_return, context_sub;
	__s32 cop_line, cop_file;
	__s32 value_flags;
	__s32 sub_flags, sub_glob, sub_package;
	__s32 glob_name, glob_package;
	__s32 package_array, package_last_bucket; /* before 5.36, when the name was behind the buckets */
	__s32 package_name, package_name_count;
	__s32 key_length, key_text;
};

extern const struct versioned_layout perl_layouts[];
