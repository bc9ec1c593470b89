/* What the tracer does at each kind of stop. */
#pragma once

#include "ptrace/tracee.h"

/* Takes what waitpid() gave, and lets the task go on unless it is to be kept. */
void stop_handle(struct tracer *tracer, s32 tid, int status);
void stop_resume(struct tracer *tracer, struct tracee *tracee);
