#include <stdio.h>

#include "runtimes/common/runtime.h"
#include "runtimes/ruby/layout.h"
#include "symbols/exports.h"

static bool ruby_recognise(const struct image *image, struct runtime_build *build)
{
	u32 version[2];
	GElf_Sym machine;

	if (!export_read(image, "ruby_api_version", 0, version, sizeof(version)))
		return false;
	(void)snprintf(build->version, sizeof(build->version), "%u.%u", version[0], version[1]);
	if (export_find(image, "ruby_current_vm_ptr", &machine)) {
		build->layout = layout_find(ruby_layouts, version[0], version[1]);
		build->root = machine.st_value;
	}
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
