/*
 * A merge sort through a file. Most records come in order, so only the others are sorted before a run is
 * written, and the merge of the runs mostly stays with one. Compressing the runs costs less than writing them
 * whole would.
 */
#include "output/ctf/time_sort.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "base/heap.h"
#include "base/sort.h"
#include "base/stream.h"

#define RUN_SZ ((size_t)16 << 20)
#define BLOCK_SZ ((size_t)128 << 10)
#define FAST_LEVEL (-3)

struct __attribute__((packed)) head {
	u64 key;
	u32 size;
};

struct sort_position {
	u64 key;
	size_t at;
};

/* Whole records, compressed. */
struct block {
	u64 file_at;
	u32 packed_sz, unpacked_sz;
};

struct sorted_run {
	size_t next_block, end_block;
	struct buffer input;
	size_t input_at;
	struct head head; /* of the record at input_at */
};

struct time_sort {
	struct stream file;
	u64 file_sz;
	struct buffer records, block;
	size_t open_at;
	ARRAY(struct sort_position) in_order, others;
	ARRAY(struct block) blocks;
	ARRAY(struct sorted_run) runs;
	ZSTD_CCtx *packer;
	ZSTD_DCtx *unpacker;
};

struct time_sort *time_sort_new(int fd, const char *name)
{
	struct time_sort *sort = NEW(struct time_sort);

	sort->file = (struct stream){ .fd = fd, .name = name };
	sort->packer = ZSTD_createCCtx();
	sort->unpacker = ZSTD_createDCtx();
	if (!sort->packer || !sort->unpacker)
		abort();
	return sort;
}

struct buffer *time_sort_begin(struct time_sort *sort, u64 key)
{
	struct sort_position position = { .key = key, .at = sort->records.size };

	if (!sort->in_order.count || sort->in_order.items[sort->in_order.count - 1].key <= key)
		array_push(&sort->in_order, position);
	else
		array_push(&sort->others, position);
	sort->open_at = position.at;
	buffer_add(&sort->records, &(struct head){ .key = key }, sizeof(struct head));
	return &sort->records;
}

static int compare_positions(const void *left, const void *right)
{
	const struct sort_position *a = left, *b = right;

	return ascending(a->key, b->key) ?: ascending(a->at, b->at);
}

static int write_block(struct time_sort *sort, struct error *err)
{
	struct buffer *block = &sort->block, *packed = &sort->file.buf;
	size_t room = ZSTD_compressBound(block->size);

	packed->size = ZSTD_compressCCtx(sort->packer, buffer_room(packed, room), room, block->data,
					 block->size, FAST_LEVEL);
	if (ZSTD_isError(packed->size))
		abort();
	array_push(&sort->blocks, (struct block){ .file_at = sort->file_sz,
						  .packed_sz = (u32)packed->size,
						  .unpacked_sz = (u32)block->size });
	sort->file_sz += packed->size;
	block->size = 0;
	return stream_flush(&sort->file, err);
}

static int write_run(struct time_sort *sort, struct error *err)
{
	const struct sort_position *in_order = sort->in_order.items, *others = sort->others.items;
	size_t in_order_count = sort->in_order.count, other_count = sort->others.count;
	size_t first_block = sort->blocks.count;

	array_sort(&sort->others, compare_positions);
	for (size_t i = 0, j = 0; i < in_order_count || j < other_count;) {
		bool other = i == in_order_count ||
			     (j < other_count && compare_positions(&others[j], &in_order[i]) < 0);
		const char *record = sort->records.data + (other ? others[j++] : in_order[i++]).at;

		if (sort->block.size >= BLOCK_SZ && write_block(sort, err))
			return -1;
		buffer_add(&sort->block, record, sizeof(struct head) + ((const struct head *)record)->size);
	}
	array_push(&sort->runs,
		   (struct sorted_run){ .next_block = first_block, .end_block = sort->blocks.count + 1 });
	sort->records.size = sort->in_order.count = sort->others.count = 0;
	return write_block(sort, err);
}

int time_sort_end(struct time_sort *sort, struct error *err)
{
	struct head *head = (struct head *)(sort->records.data + sort->open_at);

	head->size = (u32)(sort->records.size - sort->open_at - sizeof(*head));
	return sort->records.size < RUN_SZ ? 0 : write_run(sort, err);
}

static int read_block(struct time_sort *sort, struct sorted_run *run, struct error *err)
{
	const struct block *block = &sort->blocks.items[run->next_block++];
	char *packed = buffer_room(&sort->file.buf, block->packed_sz);
	ssize_t got = pread(sort->file.fd, packed, block->packed_sz, (off_t)block->file_at);

	run->input.size = run->input_at = 0;
	if (got != block->packed_sz ||
	    ZSTD_decompressDCtx(sort->unpacker, buffer_room(&run->input, block->unpacked_sz),
				block->unpacked_sz, packed, block->packed_sz) != block->unpacked_sz)
		return error_set(err, "cannot read back from %s: %s; write elsewhere", sort->file.name,
				 strerror(got < 0 ? errno : EIO));
	run->input.size = block->unpacked_sz;
	return 0;
}

/* 1 with the run's next record at input_at, 0 at its end. */
static int load(struct time_sort *sort, struct sorted_run *run, struct error *err)
{
	if (run->input_at == run->input.size) {
		if (run->next_block == run->end_block)
			return 0;
		if (read_block(sort, run, err))
			return -1;
	}
	memcpy(&run->head, run->input.data + run->input_at, sizeof(run->head));
	return 1;
}

int time_sort_drain(struct time_sort *sort, sorted_fn *found, void *context, struct error *err)
{
	struct heap heap = { 0 }; /* of the runs, so that among equal keys the earlier run comes first */
	int status = 0;

	if (sort->records.size && write_run(sort, err))
		return -1;
	for (size_t i = 0; status >= 0 && i < sort->runs.count; i++) {
		struct sorted_run *run = &sort->runs.items[i];

		status = load(sort, run, err);
		heap_push(&heap, run->head.key, run);
	}
	while (status >= 0 && heap.entries.count) {
		struct sorted_run *run = heap_top(&heap);
		const char *bytes = run->input.data + run->input_at + sizeof(run->head);

		run->input_at += sizeof(run->head) + run->head.size;
		status =
			found(context, run->head.key, bytes, run->head.size, err) ? -1 : load(sort, run, err);
		if (status > 0)
			heap_move_top(&heap, run->head.key);
		else
			heap_pop(&heap);
	}
	heap_free(&heap);
	return status < 0 ? -1 : 0;
}

void time_sort_free(struct time_sort *sort)
{
	if (!sort)
		return;
	for (size_t i = 0; i < sort->runs.count; i++)
		buffer_free(&sort->runs.items[i].input);
	buffer_free(&sort->file.buf);
	buffer_free(&sort->records);
	free(sort->in_order.items);
	free(sort->others.items);
	free(sort->runs.items);
	free(sort->blocks.items);
	buffer_free(&sort->block);
	ZSTD_freeCCtx(sort->packer);
	ZSTD_freeDCtx(sort->unpacker);
	free(sort);
}
