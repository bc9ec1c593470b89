/* Carries out an injection on a task that is stopped in a traced call. */
#pragma once

#include "ptrace/tracee.h"

/* Sets the tracee's `injection`, if one is due. */
void tamper_at_entry(struct tracer *tracer, struct tracee *tracee, u32 abi, u32 number);
/* For a tracee that has one. Returns the result that the task will see. */
s64 tamper_at_exit(struct tracer *tracer, struct tracee *tracee, s64 result);
