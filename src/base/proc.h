/* The files of a task in /proc. */
#pragma once

#include "base/base.h"

#define PROC_REMEDY "mount the /proc of this PID namespace"

struct proc_path {
	char text[80];
};

/* In a new PID namespace, /proc may still be that of the old one, where the same number is another task. */
bool proc_is_ours(void);
/* /proc/TID/ and the rest. Unless /proc is ours it is empty, and so names no file. */
struct proc_path proc_path(s32 tid, const char *format, ...) PRINTF_LIKE(2);
/* Reads the start of the file into `text`, and ends that with a NUL. Returns its size, or 0. */
size_t proc_read(struct proc_path path, char *text, size_t size);

/* What our time namespace adds to CLOCK_MONOTONIC. */
s64 proc_clock_offset_ns(void);

/* Whether no task has this id. One that has ended and was not waited for still has it. */
bool proc_is_gone(s32 id);
