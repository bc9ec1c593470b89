/* The runtimes that have a walker, and which of them a file holds. */
#pragma once

#include "runtimes/common/runtime.h"

/* Up to a NULL. */
extern const struct runtime *const walked_runtimes[];

/* By its name alone. Most libraries need not be opened. */
bool runtime_may_be_in(const char *path);
void runtime_recognise(const struct image *image, u32 chosen, struct runtime_build *build);
/* "3.11, 3.12" */
void runtime_list_versions(const struct runtime *runtime, struct buffer *out);
