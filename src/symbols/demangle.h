#pragma once

#include "base/buffer.h"

/*
 * Appends a symbol's name as its source has it: C++ without parameters, Rust without its hash, and any
 * name without a version such as @GLIBC_2.34.
 */
void demangle(struct buffer *out, const char *name);
