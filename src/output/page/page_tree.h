/* A profile's tree for the flame graph's script: TreeData of web/types.d.ts. */
#pragma once

#include "analyze/profile/profile.h"

/* Adds one JSON object. Only a TREE_OF_FRAMES has source lines. */
void page_add_tree(struct buffer *out, const struct profile *profile);
/* Which of web/flame.css's colours the function has: "native", "kernel", "cpython" and so on. */
const char *page_tint(const struct profile_function *function);
