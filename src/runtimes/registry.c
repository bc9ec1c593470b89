#include "runtimes/registry.h"

extern const struct runtime python_runtime, perl_runtime, php_runtime, ruby_runtime, go_runtime,
	hotspot_runtime, v8_runtime, dotnet_runtime;

/* Go comes last: a Go program with an interpreter linked in is better walked as that. */
const struct runtime *const walked_runtimes[] = { &python_runtime, &perl_runtime,    &php_runtime,
						  &ruby_runtime,   &hotspot_runtime, &v8_runtime,
						  &dotnet_runtime, &go_runtime,	     NULL };

bool runtime_may_be_in(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

	return !strstr(name, ".so") || strstr(name, "libpython") || strstr(name, "libperl") ||
	       strstr(name, "php") || strstr(name, "libruby") || strstr(name, "libjvm") ||
	       strstr(name, "libnode") || strstr(name, "libcoreclr");
}

void runtime_recognise(const struct image *image, u32 chosen, struct runtime_build *build)
{
	for (const struct runtime *const *runtime = walked_runtimes; *runtime; runtime++) {
		*build = (struct runtime_build){ .runtime = *runtime, .version = "of an unknown version" };
		if (!((chosen >> (*runtime)->kind) & 1) || !(*runtime)->recognise(image, build))
			continue;
		if (image_is_native(image))
			return;
		build->has_layout = false;
		if (build->runtime->reader)
			break;
		return;
	}
	*build = (struct runtime_build){ 0 };
}

void runtime_list_versions(const struct runtime *runtime, struct buffer *out)
{
	const char *separator = "";

	for (const struct versioned_layout *row = runtime->layouts; row && row->major; row++) {
		if (row->machine != ARCH_ELF_MACHINE)
			continue;
		buffer_printf(out, "%s%u.%u", separator, row->major, row->minor);
		separator = ", ";
	}
	if (runtime->versions)
		buffer_printf(out, "%s%s", separator, runtime->versions);
}
