/* The groups syscall, process and signal by ptrace: starts the tracer process, and decodes what it sends. */
#pragma once

#include "capture/source.h"

extern const struct source_type ptrace_source;
