/* Makes new memory resident, on several CPUs at once. */
#pragma once

#include "base/base.h"

/* The threads that help have the caller's priority. */
void prefault(char *memory, size_t size);
