#include "runtimes/common/runtime_set.h"

#include <string.h>

#define SEPARATORS ", \t"

static const struct {
	const char *name;
	u32 kinds;
} choices[] = {
	{ "python", 1 << RUNTIME_PYTHON }, { "perl", 1 << RUNTIME_PERL },
	{ "php", 1 << RUNTIME_PHP },	   { "ruby", 1 << RUNTIME_RUBY },
	{ "go", 1 << RUNTIME_GO },	   { "hotspot", 1 << RUNTIME_HOTSPOT },
	{ "v8", 1 << RUNTIME_V8 },	   { "dotnet", 1 << RUNTIME_DOTNET },
	{ "all", RUNTIMES_ALL },	   { "none", 0 },
};

int runtimes_choose(const char *list, u32 *chosen, struct error *err)
{
	*chosen = 0;
	do {
		list += strspn(list, SEPARATORS);
		size_t size = strcspn(list, SEPARATORS), at = 0;

		while (at < COUNT_OF(choices) &&
		       (strlen(choices[at].name) != size || strncasecmp(choices[at].name, list, size) != 0))
			at++;
		if (at == COUNT_OF(choices))
			return error_usage(err,
					   "there is no runtime '%.*s'; give all, none, or some of "
					   "python,perl,php,ruby,go,hotspot,v8,dotnet",
					   (int)size, list);
		*chosen |= choices[at].kinds;
		list += size;
	} while (list[strspn(list, SEPARATORS)]);
	return 0;
}
