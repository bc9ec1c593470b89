/*
 * The group block. It follows bios rather than requests: every kind of device has them, and a bio is
 * submitted by the task that wants it, where a request is often issued by a worker.
 *
 * Context: any. All state is in `pending`, where a bio's entry belongs to whoever has the bio.
 */
#include "sources/group/callers.bpf.h"
#include "sources/group/twin_hook.bpf.h"

#include "bpf/hook.bpf.h"
#include "sources/block/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct gendisk {
	char disk_name[DISK_NAME_SZ];
};

struct block_device {
	struct gendisk *bd_disk;
};

struct bvec_iter {
	__u64 bi_sector;
	unsigned int bi_size;
};

struct bio {
	struct bio *bi_next;
	struct block_device *bi_bdev;
	unsigned int bi_opf;
	__u8 bi_status;
	struct bvec_iter bi_iter;
	void *bi_private;
};

struct request {
	unsigned int cmd_flags;
	struct bio *bio;
};

#pragma clang attribute pop

enum req_flag_bits {
	__REQ_FUA,
	__REQ_PREFLUSH
};

#define REQ_BIT(flags, name) ((flags) >> bpf_core_enum_value(enum req_flag_bits, __REQ_##name) & 1)
#define REQ_OP_FLUSH 2
#define SECTOR_SHIFT 9
#define REQUEST_BIOS_MAX 65536
PENDING(struct io_record, 32768);

TWIN_HOOK("block_bio_complete", on_bio_done)
{
	struct bio *bio = (struct bio *)args[1];
	struct io_record *record = pending_find(&pending, bio);

	if (!record)
		return 0;
	record->span.head.flags &= ~GROUP_ABSENT(BLOCK_IO_FAILED);
	record->failed = BPF_CORE_READ(bio, bi_status) != 0;
	return pending_end(&pending, bio, &record->span, sizeof(*record));
}

struct block_completion {
	struct bio *bio;
	__u32 size_left;
	bool failed, lacks_fua;
};

static long complete_bio(__u32 index, struct block_completion *done)
{
	struct bio *bio = done->bio;
	__u32 size = BPF_CORE_READ(bio, bi_iter.bi_size);

	/* Where the device cannot force a write, a flush follows and the request completes once more. */
	if (!bio || size > done->size_left ||
	    (size && done->lacks_fua && REQ_BIT(BPF_CORE_READ(bio, bi_opf), FUA)))
		return 1;
	struct io_record *record = pending_find(&pending, bio);

	done->size_left -= size;
	done->bio = BPF_CORE_READ(bio, bi_next);
	if (!record)
		return 0;
	record->span.head.flags &= ~GROUP_ABSENT(BLOCK_IO_FAILED);
	record->failed = done->failed;
	return pending_end(&pending, bio, &record->span, sizeof(*record));
}

/* The bios of a request get no block_bio_complete. */
TWIN_HOOK("block_rq_complete", on_request_done)
{
	struct request *request = (struct request *)args[0];
	struct block_completion done = {
		.bio = BPF_CORE_READ(request, bio),
		.size_left = args[2],
		.failed = (__u8)args[1] != 0,
		.lacks_fua = !REQ_BIT(BPF_CORE_READ(request, cmd_flags), FUA),
	};

	bpf_loop(REQUEST_BIOS_MAX, complete_bio, &done, 0);
	return 0;
}

/* The front of a bio that is too large for the device goes on as a bio of its own, chained to the rest. */
TWIN_HOOK("block_split", on_split)
{
	struct bio *front = (struct bio *)args[0];
	struct io_record *rest = pending_find(&pending, BPF_CORE_READ(front, bi_private)), record;
	__u32 size = BPF_CORE_READ(front, bi_iter.bi_size);

	if (!rest || size >= rest->size || pending_find(&pending, front))
		return 0;
	record = *rest;
	record.size = size;
	rest->size -= size;
	rest->sector += size >> SECTOR_SHIFT;
	pending_begin(&pending, front, &record.span);
	return 0;
}

TWIN_HOOK("block_bio_queue", on_submit)
{
	struct bio *bio = (struct bio *)args[0];
	struct task_struct *task = bpf_get_current_task_btf();

	if (!is_traced(task)) {
		struct span_head *stale = pending_find(&pending, bio);

		if (stale)
			pending_drop(&pending, bio, stale);
		return 0;
	}
	__u32 flags = BPF_CORE_READ(bio, bi_opf);
	struct io_record record = {
		.sector = BPF_CORE_READ(bio, bi_iter.bi_sector),
		.size = BPF_CORE_READ(bio, bi_iter.bi_size),
		.operation = flags & 0xff,
	};

	head_fill(&record.span.head, task, BLOCK_IO);
	record.span.head.flags = GROUP_ABSENT(BLOCK_IO_FAILED);
	if (!record.size && REQ_BIT(flags, PREFLUSH)) {
		record.operation = REQ_OP_FLUSH;
		record.span.head.flags |= GROUP_ABSENT(BLOCK_IO_SECTOR);
	}
	BPF_CORE_READ_STR_INTO(&record.device, bio, bi_bdev, bd_disk, disk_name);
	pending_begin(&pending, bio, &record.span);
	return 0;
}

SCHED_HOOK("sched_switch", on_switch)
{
	if (!is_switch_of_io_waiter(ctx))
		return;
	struct io_record room = { 0 };

	follow_wait(ctx, &pending, (struct wait_record *)&room, BLOCK_BUFFER_WAIT);
}
