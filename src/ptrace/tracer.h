/*
 * The process that holds the tasks by ptrace. It is not ktape itself, for the sake of the seccomp filter: a
 * filter cannot be removed, and with no tracer it fails each call that it would have stopped. So when the
 * trace ends or ktape dies, this process stays to pass those stops on, until the last task has ended. With no
 * filter it exits, and the kernel lets go of the tasks without interrupting any.
 */
#pragma once

#include "ptrace/tracee.h"

/* Call it in a new process. `tracer` is set up as far as `wants`. */
_Noreturn void tracer_run(struct tracer *tracer);
