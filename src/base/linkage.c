#include "base/linkage.h"

#include <dlfcn.h>

const bool linkage_is_static = false;

void *linkage_load(const char *library, const char *package, struct error *err)
{
	void *handle = dlopen(library, RTLD_LAZY);

	if (!handle)
		error_fill(err, ERROR_FAILURE, "%s is missing (%s); on Debian install %s", library, dlerror(),
			   package);
	return handle;
}
