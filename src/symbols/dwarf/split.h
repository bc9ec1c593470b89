/* Split DWARF: finds a skeleton's unit in the program's .dwp file, or in its own .dwo file. */
#pragma once

#include "symbols/dwarf/die.h"

/* Set the first three, and zero the rest. The paths are as for binary_new(). */
struct split_files {
	struct dwarf_cache *cache;
	const char *root, *program_path;
	bool sought_package;
	struct image *package;
	struct map packaged; /* an id to its unit */
	ARRAY(struct dwarf_file *) files;
	struct arena paths;
	const char *missing; /* the first .dwo file that was not found, or NULL */
};

/* The unit that has the entries: for a skeleton its split unit if that is found, and otherwise itself. */
struct unit *split_files_resolve(struct split_files *split, struct unit *unit);
void split_files_release(struct split_files *split);
