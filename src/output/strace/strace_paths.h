/*
 * For -P. A filter keeps what it cannot judge, such as a path that is unreadable or too long. But the kernel
 * has not looked that path up either if the call failed, so this stage leaves those calls out.
 */
#pragma once

#include "model/query/matcher.h"
#include "model/sink.h"

/* Owns `next`. `matcher` is the filter, and must outlast the stage. */
struct sink *strace_paths_new(struct sink *next, struct matcher *matcher);
