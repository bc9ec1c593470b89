/*
 * The back end for where BPF is not allowed: ptrace for calls, processes and signals, and perf for the rest.
 */
#pragma once

#include "capture/source.h"

/* Up to a NULL. */
extern const struct source_type *const ptrace_source_types[];
