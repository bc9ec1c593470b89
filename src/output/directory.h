/* The directory OUT/NAME that an export fills. What it holds is as private as the recording. */
#pragma once

#include "base/error.h"

/* Starts out zeroed. */
struct directory {
	int fd;
	char *path; /* NULL until it is open */
};

/* Makes whichever of the two is missing. */
int directory_open(struct directory *directory, const char *out, const char *name, struct error *err);
/* A descriptor of a new, empty file, which replaces any other of that name. No link is followed. */
int directory_create(const struct directory *directory, const char *name, struct error *err);
void directory_close(struct directory *directory);
