/* A call in strace's words. Its line has two halves: what is known at entry, and the rest. */
#pragma once

#include "output/values.h"

/* "read(3, " */
void strace_add_entry(struct buffer *out, const struct value_style *style, const struct event *call);
/* "\"abc\", 4096)" */
void strace_add_exit(struct buffer *out, const struct value_style *style, const struct event *call);
/* "= 3" */
void strace_add_result(struct buffer *out, const struct value_style *style, const struct event *call);
/* "read" */
void strace_add_name(struct buffer *out, const struct event *call);
