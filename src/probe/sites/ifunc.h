/*
 * An IFUNC's symbol is of a resolver, which the loader runs to pick one version of the function for this CPU.
 */
#pragma once

#include "probe/files.h"

#define IFUNC_VERSIONS_MAX 64

struct ifunc_versions {
	u64 addresses[IFUNC_VERSIONS_MAX];
	size_t count;
};

/*
 * Finds the versions that the running processes have picked. If a process has yet to pick, it finds all that
 * the resolver names: calls then reach only the one that is picked. Returns a problem, or NULL.
 */
const char *ifunc_find(const struct probed_files *files, struct probed_file *file, u64 resolver,
		       struct ifunc_versions *versions);
