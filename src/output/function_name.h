/* A function's name, shortened to fit a line. */
#pragma once

#include "base/buffer.h"

/* Leaves out template arguments, the most nested first, then outer namespaces, and then the middle. A `limit`
 * of 0 is none. */
void phrase_function(struct buffer *out, const char *name, size_t limit);
