/*
 * perf copies each CPU's ring in turn, and then writes FINISHED_ROUND. So nothing after the end of a round
 * is older than the newest record of the round before it, and only two rounds need be held.
 */
#include "import/order.h"

#include <stdlib.h>

#include "base/heap.h"

/* For files without rounds. Beyond it the oldest record goes out, and an older one may follow it. */
#define HELD_SZ_MAX ((size_t)256 << 20)

struct held {
	struct perf_item item;
	u8 body[];
};

struct order {
	const struct perf_file *file;
	struct heap parts; /* by the time that each has reached */
	struct heap held;
	size_t held_sz;
	u64 newest_ns, round_ns, safe_ns;
	struct held *given;
	struct perf_item timeless;
};

struct order *order_new(const struct perf_file *file)
{
	struct order *order = NEW(struct order);

	order->file = file;
	for (size_t i = 0; i < file->parts.count; i++)
		heap_push(&order->parts, 0, records_new(file->parts.items[i]));
	return order;
}

void order_free(struct order *order)
{
	while (order->parts.entries.count)
		records_free(heap_pop(&order->parts));
	while (order->held.entries.count)
		free(heap_pop(&order->held));
	heap_free(&order->parts);
	heap_free(&order->held);
	free(order->given);
	free(order);
}

static size_t held_size(const struct perf_item *item)
{
	return sizeof(struct held) + cursor_left(&item->record.body);
}

static void hold(struct order *order, const struct perf_item *item)
{
	size_t size = cursor_left(&item->record.body);
	struct held *held = memory_resize(NULL, held_size(item), 1);

	held->item = *item;
	held->item.record.body = cursor_over(memcpy(held->body, item->record.body.at, size), size);
	heap_push(&order->held, item->origin.time_ns, held);
	order->held_sz += held_size(item);
	order->newest_ns = MAX(order->newest_ns, item->origin.time_ns);
}

static bool oldest_may_go(const struct order *order)
{
	return order->held.entries.count && (!order->parts.entries.count || order->held_sz > HELD_SZ_MAX ||
					     heap_least(&order->held) <= order->safe_ns);
}

const struct perf_item *order_next(struct order *order)
{
	struct perf_item *item = &order->timeless;

	free(order->given);
	order->given = NULL;
	while (!oldest_may_go(order)) {
		if (!order->parts.entries.count)
			return NULL;
		if (!records_next(heap_top(&order->parts), &item->record)) {
			records_free(heap_pop(&order->parts));
		} else if (item->record.type == RECORD_FINISHED_ROUND && order->file->parts.count == 1) {
			order->safe_ns = order->round_ns;
			order->round_ns = order->newest_ns;
		} else if (origin_take(order->file, &item->record, &item->origin, &item->sample) &&
			   item->origin.event) {
			if (!item->origin.time_ns)
				return item;
			hold(order, item);
			heap_move_top(&order->parts, item->origin.time_ns);
		}
	}
	order->given = heap_pop(&order->held);
	order->held_sz -= held_size(&order->given->item);
	return &order->given->item;
}
