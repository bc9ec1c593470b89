#include "base/ranges.h"

#include "base/sort.h"

void ranges_add(struct ranges *ranges, u64 start, u64 end, u64 number)
{
	if (start && start < end)
		array_push(&ranges->list, (struct range){ .start = start, .end = end, .number = number });
}

static int compare_ranges(const void *first, const void *second)
{
	const struct range *a = first, *b = second;

	return ascending(a->start, b->start) ?: ascending(a->end, b->end);
}

void ranges_sort(struct ranges *ranges)
{
	array_sort(&ranges->list, compare_ranges);
}

const struct range *ranges_find(const struct ranges *ranges, u64 address)
{
	const struct range *items = ranges->list.items;
	size_t low = array_count_up_to(&ranges->list, start, address);

	return low && address < items[low - 1].end ? &items[low - 1] : NULL;
}
