/* A nameless file, for what is too big for memory. It goes when its descriptor is closed. */
#pragma once

#include "base/error.h"

/* What messages call it. */
#define SCRATCH_NAME "a temporary file (TMPDIR chooses its directory)"

/* Returns a descriptor, or -1. */
int scratch_open(struct error *err);
