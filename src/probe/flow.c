#include "probe/flow.h"

#include <stdlib.h>

#include "base/sort.h"

#define CODE_SZ_MAX ((u64)4 << 20)

void flow_add(struct flow *flow, const struct image *image, u64 start, u64 end)
{
	u64 offset;

	if (end <= start || flow->steps.count > CODE_SZ_MAX || !image_offset_of(image, start, &offset))
		return;
	size_t size = MIN(end - start, CODE_SZ_MAX);
	u8 *bytes = memory_new(size, 1);

	flow_decode(flow, cursor_over(bytes, image_read(image, offset, bytes, size)), start);
	free(bytes);
}

static int compare_steps(const void *first, const void *second)
{
	return ascending(((const struct flow_step *)first)->address,
			 ((const struct flow_step *)second)->address);
}

void flow_finish(struct flow *flow)
{
	array_sort(&flow->steps, compare_steps);
	for (size_t i = 0; i < flow->steps.count; i++) {
		struct flow_step *target = flow_at(flow, flow->steps.items[i].target);

		if (target)
			target->is_target = true;
	}
}

struct flow_step *flow_around(const struct flow *flow, u64 address)
{
	size_t count = array_count_up_to(&flow->steps, address, address);
	struct flow_step *step = count ? &flow->steps.items[count - 1] : NULL;

	return step && address - step->address < step->size ? step : NULL;
}

struct flow_step *flow_at(const struct flow *flow, u64 address)
{
	struct flow_step *step = flow_around(flow, address);

	return step && step->address == address ? step : NULL;
}

bool flow_is_straight(const struct flow *flow, u64 from, u64 to)
{
	const struct flow_step *step = flow_at(flow, from);

	while (step && step->address < to) {
		if (!step->falls_through || step->target)
			return false;
		step = flow_at(flow, step->address + step->size);
		if (step && step->is_target)
			return false;
	}
	return step && step->address == to;
}
