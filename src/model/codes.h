/* The names of errnos and signals, as x86 and most other processors number them. */
#pragma once

#include "model/schema.h"

#define SIGNAL_MAX 64

extern const struct names signal_names;

/* Takes "SIGCHLD", "chld" or "17". 0 for anything else. */
int signal_named(const char *word);
/* "ENOENT", or "ERRNO_600" for one that has no name. */
void errno_format(struct buffer *out, u32 error);
/* "ENOENT (No such file or directory)" */
void errno_explain(struct buffer *out, u32 error);
/* One of the kernel's ERESTART* codes: a signal interrupted the call, and the program never sees this. */
bool errno_is_restart(u32 error);
