/*
 * The files that a selector's PATH stands for. For a running process that is the file that it has mapped,
 * even if deleted since, and the one at that path in its own root, which its children will run.
 */
#pragma once

#include "base/map.h"
#include "symbols/binary.h"

struct probed_file {
	struct binary *binary;
	char *path;
	/* Addresses that have a probe. A function may start with a USDT site. */
	struct map taken_sites, taken_functions;
};

/* Set the first members, and zero the rest. */
struct probed_files {
	s32 *pids; /* running processes; freed with the rest */
	size_t pid_count;
	const char *command; /* the path of a program that is yet to run, or NULL */
	bool ours_too;	     /* processes that start later count, wherever they come from */
	ARRAY(struct probed_file *) opened;
	ARRAY(struct probed_file *) found;
};

/* Fills `files->found`, or fails. A NULL `name` is the command, and all that the processes have mapped. */
int probed_files_find(struct probed_files *files, const char *name, struct error *err);
void probed_files_free(struct probed_files *files);
