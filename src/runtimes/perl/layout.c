/* Written by scripts/add-layout. */
#include "runtimes/perl/layout.h"

/* clang-format off */
const struct versioned_layout perl_layouts[] = {
	{ .major = 5, .minor = 32, .machine = EM_X86_64, LAYOUT(perl_layout,
		.interpreter_sz = 3792, .interpreter_cop = 224, .interpreter_stack = 240, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_array = 16, .package_last_bucket = 24, .package_name = 0, .package_name_count = 28,
		.key_length = 4, .key_text = 8
	) },
	{ .major = 5, .minor = 36, .machine = EM_AARCH64, LAYOUT(perl_layout,
		.interpreter_sz = 3864, .interpreter_cop = 208, .interpreter_stack = 224, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60, .key_length = 4, .key_text = 8
	) },
	{ .major = 5, .minor = 36, .machine = EM_X86_64, LAYOUT(perl_layout,
		.interpreter_sz = 3768, .interpreter_cop = 208, .interpreter_stack = 224, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60, .key_length = 4, .key_text = 8
	) },
	{ .major = 5, .minor = 40, .machine = EM_X86_64, LAYOUT(perl_layout,
		.interpreter_sz = 3768, .interpreter_cop = 208, .interpreter_stack = 224, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60, .key_length = 4, .key_text = 8
	) },
	{ .major = 5, .minor = 42, .machine = EM_X86_64, LAYOUT(perl_layout,
		.interpreter_sz = 3768, .interpreter_cop = 208, .interpreter_stack = 224, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60, .key_length = 4, .key_text = 8
	) },
	{ .major = 5, .minor = 44, .machine = EM_X86_64, LAYOUT(perl_layout,
		.interpreter_sz = 3776, .interpreter_cop = 208, .interpreter_stack = 224, .stack_contexts = 8,
		.stack_top = 32, .stack_previous = 16, .context_sz = 104, .context_cop = 16,
		.context_return = 48, .context_sub = 72, .cop_line = 36, .cop_file = 48, .value_flags = 12,
		.sub_flags = 92, .sub_glob = 56, .sub_package = 32, .glob_name = 32, .glob_package = 40,
		.package_name = 32, .package_name_count = 60, .key_length = 4, .key_text = 8
	) },
	{ 0 },
};
