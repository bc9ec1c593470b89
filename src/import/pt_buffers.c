#include "import/pt_buffers.h"

#include <stdlib.h>

#include "base/sort.h"
#include "pt/decoder.h"

/* perf pads each chunk to a multiple of this. */
#define PADDED_TO 8

static struct pt_buffer *find_buffer(struct pt_buffers *buffers, s32 cpu, s32 tid)
{
	bool of_cpu = cpu >= 0 && cpu < PERF_CPUS_MAX;
	u64 key = of_cpu ? (u64)cpu : ((u64)1 << 32) | (u32)tid;
	struct pt_buffer *buffer = map_get(&buffers->by_owner, key);

	if (buffer)
		return buffer;
	buffers->too_many |= buffers->list.count == PT_BUFFERS_MAX;
	if (buffers->too_many)
		return NULL;
	buffer = NEW(struct pt_buffer);
	*buffer = (struct pt_buffer){ .cpu = of_cpu ? cpu : ID_UNKNOWN, .tid = tid > 0 ? tid : ID_UNKNOWN };
	map_put(&buffers->by_owner, key, buffer);
	array_push(&buffers->list, buffer);
	return buffer;
}

void pt_buffers_take_auxtrace(struct pt_buffers *buffers, const struct record *record)
{
	struct cursor body = record->body, bytes = cursor_take(&body, sizeof(struct auxtrace));
	struct file_range payload = record->payload;
	struct auxtrace head;

	if (cursor_overran(&bytes) || payload.end == payload.start)
		return;
	memcpy(&head, bytes.at, sizeof(head));
	struct pt_buffer *buffer = find_buffer(buffers, head.cpu, head.tid);
	struct pt_piece piece = {
		.fd = payload.fd,
		.after_loss = false,
		.start = payload.start,
		.size = payload.end - payload.start,
		.reference = head.reference,
	};

	if (buffer)
		array_push(&buffer->chunks, (struct pt_chunk){ .piece = piece, .offset = head.offset });
}

void pt_buffers_take_aux(struct pt_buffers *buffers, const struct perf_item *item, bool per_cpu)
{
	struct cursor body = item->record.body;
	u64 offset = cursor_u64(&body), size = cursor_u64(&body), flags = cursor_u64(&body);

	if (!(flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL)))
		return;
	struct pt_buffer *buffer =
		find_buffer(buffers, per_cpu ? item->origin.cpu : ID_UNKNOWN, item->origin.tid);

	if (buffer)
		array_push(&buffer->losses, offset + size);
}

static int compare_offsets(const void *first, const void *second)
{
	return ascending(*(const u64 *)first, *(const u64 *)second);
}

void pt_buffer_join(struct pt_buffer *buffer, bool snapshot)
{
	size_t loss = 0, loss_count = snapshot ? 0 : buffer->losses.count;
	bool broken = false;

	array_sort(&buffer->losses, compare_offsets);
	for (size_t i = 0; i < buffer->chunks.count; i++) {
		const struct pt_chunk *chunk = &buffer->chunks.items[i];
		bool is_last = i + 1 == buffer->chunks.count;
		struct pt_piece rest = chunk->piece;
		u64 at = chunk->offset, padding = is_last ? 0 : at + rest.size - chunk[1].offset;

		rest.after_loss = broken;
		broken = !is_last && (snapshot || padding >= MIN(PADDED_TO, rest.size));
		rest.size -= broken ? 0 : padding;
		for (; loss < loss_count && buffer->losses.items[loss] <= at + rest.size; loss++) {
			struct pt_piece before = rest;

			before.size = MIN(MAX(buffer->losses.items[loss], at) - at, rest.size);
			array_push(&buffer->pieces, before);
			rest = (struct pt_piece){
				.fd = rest.fd,
				.after_loss = true,
				.start = rest.start + before.size,
				.size = rest.size - before.size,
				.reference = rest.reference,
			};
			at += before.size;
		}
		array_push(&buffer->pieces, rest);
	}
}

void pt_buffers_free(struct pt_buffers *buffers)
{
	for (size_t i = 0; i < buffers->list.count; i++) {
		free(buffers->list.items[i]->chunks.items);
		free(buffers->list.items[i]->losses.items);
		free(buffers->list.items[i]->pieces.items);
	}
	map_free(&buffers->by_owner, free);
	free(buffers->list.items);
}
