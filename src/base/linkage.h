/* What depends on how ktape was linked. The static build takes packaging/static.c in place of linkage.c. */
#pragma once

#include "base/error.h"

extern const bool linkage_is_static;

/* Returns a handle for dlsym(), or NULL. `package` is the one in which Debian has the library. */
void *linkage_load(const char *library, const char *package, struct error *err);
