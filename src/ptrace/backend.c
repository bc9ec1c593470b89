#include "ptrace/backend.h"

#include "ptrace/sampling.h"
#include "ptrace/tracing.h"

const struct source_type *const ptrace_source_types[] = { &sampling_source, &ptrace_source, NULL };
