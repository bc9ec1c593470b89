#include <stdio.h>

#include "runtimes/common/runtime.h"
#include "runtimes/ruby/layout.h"
#include "symbols/exports.h"
#include "unwind/instructions.h"

#define FUNCTION_SZ_MAX 1024

/* From 3.3 on, much is hidden that only the code of an exported function leads to. */
static u64 find_in_function(const struct image *image, const char *name,
			    u64 (*find)(const u8 *code, size_t size, u64 address))
{
	u8 code[FUNCTION_SZ_MAX];
	GElf_Sym symbol;

	if (!export_find(image, name, &symbol) || symbol.st_size > sizeof(code) ||
	    !export_read(image, name, 0, code, symbol.st_size))
		return 0;
	return find(code, symbol.st_size, symbol.st_value);
}

static bool ruby_recognise(const struct image *image, struct runtime_build *build)
{
	u32 version[2];
	GElf_Sym machine;

	if (!export_read(image, "ruby_api_version", 0, version, sizeof(version)))
		return false;
	(void)snprintf(build->version, sizeof(build->version), "%u.%u", version[0], version[1]);
	build->root = export_find(image, "ruby_current_vm_ptr", &machine)
			      ? machine.st_value
			      : find_in_function(image, "ruby_vm_at_exit", machine_first_variable);
	image_offset_of(image, find_in_function(image, "rb_iseq_eval_main", machine_first_tail_call),
			&build->loop_offset);
	if (build->root)
		runtime_build_use(build, layout_find(ruby_layouts, version[0], version[1]));
	return true;
}

const struct runtime ruby_runtime = {
	.kind = RUNTIME_RUBY,
	.walker = WALKER_RUBY,
	.title = "Ruby",
	.name = "ruby",
	.layouts = ruby_layouts,
	.recognise = ruby_recognise,
	.loops = { "rb_vm_exec" },
};
