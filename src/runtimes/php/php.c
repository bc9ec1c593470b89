#include <stdio.h>
#include <stdlib.h>

#include "runtimes/common/runtime.h"
#include "runtimes/php/layout.h"
#include "symbols/exports.h"

#define LOOP "execute_ex"
#define VERSION_LEAD "X-Powered-By: PHP/"

static bool php_recognise(const struct image *image, struct runtime_build *build)
{
	char text[16] = { 0 }, *rest;
	GElf_Sym loop, globals;

	if (!export_find(image, LOOP, &loop) || !export_find(image, "zend_execute_ex", &loop))
		return false;
	/* No variable holds the version. */
	struct cursor constants = image_section_bytes(image, ".rodata");
	const u8 *lead = memmem(constants.at, cursor_left(&constants), VERSION_LEAD, strlen(VERSION_LEAD));

	if (!lead)
		return true;
	cursor_take(&constants, (size_t)(lead - constants.at) + strlen(VERSION_LEAD));
	memcpy(text, constants.at, MIN(cursor_left(&constants), sizeof(text) - 1));
	unsigned major = (unsigned)strtoul(text, &rest, 10);
	unsigned minor = *rest ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
	const struct versioned_layout *layout = layout_find(php_layouts, major, minor);
	const struct php_layout *offsets = layout ? layout->offsets : NULL;

	if (offsets && export_find(image, "executor_globals", &globals) &&
	    globals.st_size == (u64)offsets->globals_sz) {
		runtime_build_use(build, layout);
		build->root = globals.st_value;
	}
	(void)snprintf(build->version, sizeof(build->version), "%u.%u%s", major, minor,
		       layout && !build->has_layout ? " for threads or debugging" : "");
	return true;
}

const struct runtime php_runtime = {
	.kind = RUNTIME_PHP,
	.walker = WALKER_PHP,
	.title = "PHP",
	.name = "php",
	.layouts = php_layouts,
	.recognise = php_recognise,
	.loops = { LOOP },
	.top_level = "{main}",
};
