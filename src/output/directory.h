/* The folder OUT/NAME that an export fills. What it holds is as private as the recording. */
#pragma once

#include "base/error.h"

/* Starts out zeroed. */
struct folder {
	int fd;
	char *path; /* NULL until it is open */
};

/* Makes whichever of the two is missing. */
int folder_open(struct folder *folder, const char *out, const char *name, struct error *err);
/* A descriptor of a new, empty file, which replaces any other of that name. No link is followed. */
int folder_create(const struct folder *folder, const char *name, struct error *err);
void folder_close(struct folder *folder);
