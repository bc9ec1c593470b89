#include <stdio.h>

#include "runtimes/common/runtime.h"
#include "runtimes/perl/layout.h"
#include "symbols/exports.h"

static bool perl_recognise(const struct image *image, struct runtime_build *build)
{
	u8 major, minor;
	u16 interpreter_sz = 0;
	GElf_Sym loop, key;

	if (!export_find(image, "Perl_runops_standard", &loop))
		return false;
	if (!export_read(image, "PL_revision", 0, &major, 1) ||
	    !export_read(image, "PL_version", 0, &minor, 1))
		return true;
	const struct versioned_layout *layout = layout_find(perl_layouts, major, minor);
	const struct perl_layout *offsets = layout ? layout->offsets : NULL;

	/* Threads, debugging and other options each change the interpreter's size. */
	export_read(image, "PL_interp_size", 0, &interpreter_sz, sizeof(interpreter_sz));
	if (offsets && interpreter_sz == offsets->interpreter_sz && export_find(image, "PL_thr_key", &key)) {
		runtime_build_use(build, layout);
		build->root = key.st_value;
	}
	(void)snprintf(build->version, sizeof(build->version), "%u.%u%s", major, minor,
		       layout && !build->has_layout ? " built without threads, or with unusual options" : "");
	return true;
}

/* The main program is in no loop while it is set up, nor while its BEGIN and END blocks run. */
const struct runtime perl_runtime = {
	.kind = RUNTIME_PERL,
	.walker = WALKER_PERL,
	.title = "Perl",
	.name = "perl",
	.layouts = perl_layouts,
	.recognise = perl_recognise,
	.loops = { "Perl_runops_", "perl_construct", "perl_parse", "perl_destruct" },
	.top_level = "(main)",
};
