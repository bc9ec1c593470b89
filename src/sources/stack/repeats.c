#include "sources/stack/repeats.h"

#include <stdlib.h>

void repeats_free(struct repeats *repeats)
{
	for (size_t i = 0; i < repeats->by_cpu.count; i++)
		buffer_free(&repeats->by_cpu.items[i].bytes);
	free(repeats->by_cpu.items);
	buffer_free(&repeats->spare);
}

static bool has_repeat(const struct kept_sample *kept, const struct stack_repeat *repeat)
{
	return kept->id == repeat->of_id && repeat->address >= kept->address &&
	       repeat->address - kept->address <= kept->bytes.size;
}

static void add_part(struct buffer *whole, const struct stack_part *part)
{
	buffer_add(whole, part->bytes.at, cursor_left(&part->bytes));
}

/* A span ends early if its last pages could not be read. Returns whether it did. */
static bool pad_to(struct buffer *whole, size_t size)
{
	size_t gap_sz = size - whole->size;

	memset(buffer_room(whole, gap_sz), 0, gap_sz);
	whole->size = size;
	return gap_sz;
}

static void add_repeat(struct buffer *whole, const struct kept_sample *kept,
		       const struct stack_repeat *repeat, struct raw_stack *raw)
{
	size_t at = repeat->address - kept->address;

	raw->has_holes |= kept->has_holes;
	raw->has_holes |= pad_to(whole, repeat->address - raw->parts[0].address);
	buffer_add(whole, kept->bytes.data + at, MIN(repeat->end - repeat->address, kept->bytes.size - at));
	raw->has_holes |= pad_to(whole, repeat->end - raw->parts[0].address);
}

void repeats_restore(struct repeats *repeats, const struct full_record *record, struct raw_stack *raw)
{
	const struct record_head *head = &record->stack.head;
	struct buffer whole = repeats->spare;

	while (repeats->by_cpu.count <= head->cpu)
		array_push(&repeats->by_cpu, (struct kept_sample){ 0 });
	struct kept_sample *kept = &repeats->by_cpu.items[head->cpu];

	if (record->repeat.of_id && !has_repeat(kept, &record->repeat))
		return;
	whole.size = 0;
	add_part(&whole, &raw->parts[0]);
	if (record->repeat.of_id) {
		add_repeat(&whole, kept, &record->repeat, raw);
		add_part(&whole, &raw->parts[1]);
	}
	repeats->spare = kept->bytes;
	*kept = (struct kept_sample){
		.id = head->time_ns,
		.address = raw->parts[0].address,
		.bytes = whole,
		.has_holes = raw->has_holes,
	};
	raw->parts[0].bytes = cursor_over(whole.data, whole.size);
	raw->parts[1] = (struct stack_part){ 0 };
}
