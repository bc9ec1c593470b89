/* Finds a library or program by its bare name, as the loader or the shell of one process would. */
#pragma once

#include "symbols/image.h"

/* What the search depends on. Each may be NULL. */
struct lookup {
	const char *root;	  /* as for safe_open() */
	const char *path;	  /* $PATH */
	const char *library_path; /* $LD_LIBRARY_PATH */
	const struct image *program;
	const char *program_path; /* with its links resolved, for $ORIGIN */
};

/* Whether `name` stands for the file of this base name: libc does for libc.so.6. */
bool lookup_name_fits(const char *name, const char *base);
/* The path of a regular file, to be freed; or NULL. */
char *lookup_find(const struct lookup *lookup, const char *name);
