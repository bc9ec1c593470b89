/* Reads what perf record writes, as events. */
#pragma once

#include "model/sink.h"
#include "unwind/mapped_files.h"

struct import_request {
	int fd; /* a file, pipe or folder */
	const char *name;
	const char *symfs;    /* the folder under which binaries are looked for, or NULL */
	const char *kallsyms; /* or NULL for this machine's, if it runs the same kernel */
	/* The rest is for a file that ktape itself has just written. */
	bool named_only; /* follow only the threads that are named at its start, and their descendants */
	bool alone;	 /* but not their descendants */
	void (*locate)(void *context, struct file_request *file);
	void *context;
};

/* Starts, feeds and finishes `sink`. It is started only once the input has proved to be a perf.data. */
int import_run(const struct import_request *request, struct sink *sink, struct error *err);
