/* A table of each thread's syscalls at the end of the trace, as perf trace -s prints it. */
#pragma once

#include "model/sink.h"

struct sink *summary_new(int fd, const char *name);
