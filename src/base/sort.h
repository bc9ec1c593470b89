/* Sorting an ARRAY, and searching a sorted one. */
#pragma once

#include <stdlib.h>
#include <string.h>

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

static inline size_t count_keys_up_to(const void *items, size_t count, size_t item_sz, size_t key_at,
				      u64 limit)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		u64 key;

		memcpy(&key, (const char *)items + middle * item_sz + key_at, sizeof(key));
		if (key <= limit)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many items have a `field` of at most `limit`. It is a u64, and the array is sorted by it. */
#define array_count_up_to(array, field, limit) \
	count_keys_up_to((array)->items, (array)->count, sizeof(*(array)->items), \
			 offsetof(__typeof__(*(array)->items), field), limit)
