/* Ranges of addresses that do not overlap, each with a number. Starts out zeroed; free `list.items`. */
#pragma once

#include "base/buffer.h"

struct range {
	u64 start, end;
	u64 number;
};

struct ranges {
	ARRAY(struct range) list;
};

/* Passes over an empty range, and one at 0: that is where linkers leave the code that they drop. */
void ranges_add(struct ranges *ranges, u64 start, u64 end, u64 number);
void ranges_sort(struct ranges *ranges);
/* NULL if none holds `address`. */
const struct range *ranges_find(const struct ranges *ranges, u64 address);
