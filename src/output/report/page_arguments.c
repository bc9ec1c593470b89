#include "output/report/page_arguments.h"

#include <stdlib.h>

#include "output/json_writer.h"
#include "output/page/page.h"
#include "output/report/longest.h"

#define BLOCK_TEXTS 4096

static void end_block(struct buffer *out, struct buffer *block)
{
	json_key(out, NULL);
	buffer_add_char(out, '"');
	page_add_packed(out, block);
	buffer_add_char(out, '"');
	block->size = 0;
}

/*
 * Packs the texts of the spans from `least_ns` on, and fills `numbers` with their places, plus 1. Returns the
 * percentage of the spans that it got through before the room was used up.
 */
static unsigned add_blocks(struct buffer *out, const struct span_log *log, u64 least_ns, size_t room_sz,
			   u32 *numbers)
{
	struct buffer block = { 0 };
	size_t at = 0, start = out->size;

	for (u32 count = 0; at < log->spans.count && out->size - start <= room_sz; at++) {
		const struct logged_span *span = &log->spans.items[at];

		if (!span->text || span->dur < least_ns || numbers[span->text])
			continue;
		const struct interned *text = &log->texts.entries.items[span->text - 1];

		buffer_add(&block, text->bytes, text->size);
		buffer_add_char(&block, '\n');
		numbers[span->text] = ++count;
		if (count % BLOCK_TEXTS == 0)
			end_block(out, &block);
	}
	if (block.size)
		end_block(out, &block);
	buffer_free(&block);
	if (out->size - start <= room_sz)
		return 100;
	return (unsigned)(MIN(100 * at / log->spans.count, 100 * room_sz / (out->size - start)));
}

/* A length that at most `percent` of the spans from `least_ns` on reach. */
static u64 raise_least(const struct span_log *log, u64 least_ns, unsigned percent)
{
	lengths list = { 0 };

	for (size_t i = 0; i < log->spans.count; i++)
		if (log->spans.items[i].text && log->spans.items[i].dur >= least_ns)
			array_push(&list, log->spans.items[i].dur);
	return longest_bound(list, list.count * percent / 100);
}

/* For each span, the step from the number of the one before. */
static void add_numbers(struct buffer *out, const struct span_log *log, const u32 *numbers)
{
	struct buffer column = { 0 };
	s64 last = 0;

	json_open(&column, NULL, '[');
	for (size_t i = 0; i < log->spans.count; i++) {
		json_number(&column, NULL, numbers[log->spans.items[i].text] - last);
		last = numbers[log->spans.items[i].text];
	}
	buffer_add_char(&column, ']');
	json_key(out, "numbers");
	end_block(out, &column);
	buffer_free(&column);
}

void page_add_arguments(struct buffer *out, const struct span_log *log, size_t room_sz)
{
	u32 *numbers = memory_new(log->texts.entries.count + 1, sizeof(*numbers));
	u64 least_ns = 0;

	json_open(out, NULL, '{');
	json_number(out, "blockSize", BLOCK_TEXTS);
	json_open(out, "blocks", '[');
	size_t start = out->size;

	for (unsigned percent; (percent = add_blocks(out, log, least_ns, room_sz, numbers)) < 100;) {
		least_ns = raise_least(log, least_ns, MAX(percent * 3 / 4, 1));
		memset(numbers, 0, (log->texts.entries.count + 1) * sizeof(*numbers));
		out->size = start;
	}
	buffer_add_char(out, ']');
	json_number(out, "least", (s64)least_ns);
	add_numbers(out, log, numbers);
	buffer_add_char(out, '}');
	free(numbers);
}
