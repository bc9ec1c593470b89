/* Where a page cannot hold everything, it keeps the longest. */
#pragma once

#include "base/buffer.h"

typedef ARRAY(u64) lengths;

/* The shortest length that no more than `count` of them reach. Releases the list. */
u64 longest_bound(lengths list, size_t count);
