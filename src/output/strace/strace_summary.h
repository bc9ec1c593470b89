/* The table of strace's -c. */
#pragma once

#include "model/sink.h"

/* `order` is one of the words that -S takes, or NULL. */
struct sink *strace_summary_new(int fd, const char *name, const char *order, struct error *err);
