/* Sorting an ARRAY. */
#pragma once

#include <stdlib.h>

#include "base/base.h"

/* qsort() may not be given the NULL of an empty array. */
#define array_sort(array, compare) \
	do { \
		if ((array)->count) \
			qsort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare); \
	} while (0)

/* For comparisons. Join them with ?: to break ties. */
static inline int ascending(u64 first, u64 second)
{
	return (first > second) - (first < second);
}

static inline int descending(u64 first, u64 second)
{
	return ascending(second, first);
}
