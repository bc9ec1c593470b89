#include "output/report/longest.h"

#include "base/sort.h"

static int longest_first(const void *first, const void *second)
{
	return descending(*(const u64 *)first, *(const u64 *)second);
}

u64 longest_bound(lengths list, size_t count)
{
	u64 bound = 0;

	if (count < list.count) {
		array_sort(&list, longest_first);
		bound = list.items[count] + 1;
	}
	free(list.items);
	return bound;
}
