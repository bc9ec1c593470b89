/* Reads the memory and descriptors of a thread that was found blocked, without stopping it. */
#pragma once

#include "syscall/call.h"

extern const struct peeker live_peeker;

/* In a new PID namespace, /proc may still be that of the old one, where the same number is another task. */
bool proc_is_ours(void);
