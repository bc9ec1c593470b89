/* Which perf.data to import, and where to find what it refers to. */
#pragma once

#include "unwind/mapped_files.h"

struct import_request {
	int fd; /* a file, pipe or directory */
	const char *name;
	const char *symfs;    /* the directory under which binaries are looked for, or NULL */
	const char *kallsyms; /* or NULL for this machine's, if it runs the same kernel */
	/* The rest is for a file that ktape itself has just written. */
	bool named_only; /* follow only the threads that are named at its start, and their descendants */
	bool alone;	 /* but not their descendants */
	void (*locate)(void *context, struct file_request *file);
	void *context;
};
