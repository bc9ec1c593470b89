/* The debug files of the running kernel and of its modules. Each must have the build id of what runs. */
#pragma once

#include "base/map.h"
#include "symbols/binary.h"

/* Starts out zeroed. */
struct kernel_files {
	struct map by_module; /* the hash of a name to its struct kernel_file */
	struct map module_paths;
	bool has_module_paths;
	struct arena paths;
};

/*
 * `module` is a bare name, or NULL for the kernel itself. NULL if there is no file. A module's addresses are
 * those that it runs at; the kernel's are as it was linked.
 */
struct binary *kernel_files_get(struct kernel_files *files, const char *module, bool may_download);
void kernel_files_release(struct kernel_files *files);
