/* A function's name, shortened to fit a line. */
#pragma once

#include "base/buffer.h"

/* Leaves out template arguments, the innermost first, then namespaces, then the middle. 0 is no limit. */
void phrase_function(struct buffer *out, const char *name, size_t limit);
