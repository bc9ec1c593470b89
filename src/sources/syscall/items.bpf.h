/*
 * Adds items to a call: copies of its memory, and descriptions of its descriptors. Small ones go into the
 * record; large ones are sent ahead as parts.
 *
 * The __noinline functions that are not static are verified once, however often they are called. That
 * keeps loading fast, at the price of a NULL check on each pointer.
 */
#pragma once

#include "syscall/decode/file.bpf.h"

#include "arch/arch.h"
#include "bpf/ring.bpf.h"
#include "sources/syscall/task_records.h"

/* What one call may send ahead. The kernel allows an execve 6 MiB. */
#define PARTS_SZ_MAX (16 << 20)
#define JOBS_MAX 8

RING(ring);

enum {
	CALL_NONE,
	CALL_SKIPPED, /* its number was wanted, but not its variant */
	CALL_OPEN,
	CALL_EXECED,
};

/* Work that takes a loop. One flat loop runs all of it, as nested ones would pass the limit on call depth. */
struct copy_job {
	__u64 address;
	__u64 bytes_left; /* of the data that the call moved */
	__u32 count, done;
	__u16 op, unit_sz;
};

/* Each program has one on each CPU; bpf/hook.bpf.h says why that is enough. */
struct scratch {
	__u64 task;
	__u32 at_exit;
	__u32 foreign; /* the task is not the current one, so its memory is out of reach */
	__u32 failed;
	__u32 word_sz;
	__u32 job_count;
	struct copy_job jobs[JOBS_MAX];
	struct file_work file;
};

/* A part is put together where a file is described, so that a description need not be moved. */
struct part {
	struct call_head call;
	struct call_item_head item;
};

static __always_inline struct part *part_of(struct scratch *scratch)
{
	return (struct part *)&scratch->file.info - 1;
}

static __always_inline void *payload_of(struct scratch *scratch)
{
	return &scratch->file.info;
}

static const __u64 no_files[FILE_CACHE_SLOTS];

/* What the reader has not received it cannot be taken to know. */
static __always_inline void forget_files(struct syscall_task *thread)
{
	bpf_probe_read_kernel(thread->known_files, sizeof(no_files), no_files);
}

/*
 * Room in the record for an item of up to SMALL_SZ bytes, or NULL. To keep their order, none follows a part.
 */
static __always_inline struct call_item_head *small_item(struct syscall_task *thread)
{
	__u64 used = thread->data_sz;

	barrier_var(used);
	return used <= ITEMS_SZ && !thread->parts_sz ? (struct call_item_head *)&thread->data[used] : NULL;
}

static __always_inline void item_fill(struct call_item_head *item, const struct scratch *scratch, __u8 kind,
				      __u64 key, __s32 number, __u32 size)
{
	item->key = key;
	item->number = number;
	item->size = size;
	item->kind = kind;
	item->at_exit = scratch->at_exit;
}

static __always_inline void item_keep(struct syscall_task *thread, __u32 size)
{
	thread->data_sz += sizeof(struct call_item_head) + ITEM_ALIGN(size);
}

/* Adds the item that is in the scratch's part. */
__noinline int add_staged(struct syscall_task *thread, struct scratch *scratch)
{
	if (!thread || !scratch)
		return 0;
	struct part *part = part_of(scratch);
	struct call_item_head *item = small_item(thread);
	__u64 size = part->item.size;

	if (item && size <= SMALL_SZ) {
		bpf_probe_read_kernel(item, sizeof(*item) + size, &part->item);
		item_keep(thread, size);
		return 0;
	}
	if (size > sizeof(struct file_info) + sizeof(scratch->file.names))
		return 0;
	part->call.kind = CALL_PART;
	part->call.time_ns = clock_now();
	part->call.task = thread->record.call.task;
	part->call.serial = thread->record.call.serial;

	if (thread->parts_sz > PARTS_SZ_MAX || !ring_send(RING_OF(ring), part, sizeof(*part) + size))
		forget_files(thread);
	thread->parts_sz += sizeof(*item) + size;
	return 0;
}

static __always_inline void add_bare(struct syscall_task *thread, struct scratch *scratch, __u8 kind,
				     __u64 key, __s32 number)
{
	struct call_item_head *item = small_item(thread);

	item_fill(item ?: &part_of(scratch)->item, scratch, kind, key, number, 0);
	if (item)
		item_keep(thread, 0);
	else
		add_staged(thread, scratch);
}

static __always_inline bool peek_user(struct scratch *scratch, void *to, __u32 size, __u64 address)
{
	bool good = !scratch->foreign && !bpf_probe_read_user(to, size, (void *)address);

	scratch->failed |= !good;
	return good;
}

static __always_inline void push_job(struct scratch *scratch, __u16 op, __u64 address, __u32 count,
				     __u16 unit_sz, __u64 bytes_left)
{
	__u64 at = scratch->job_count;

	barrier_var(at);
	if (at >= JOBS_MAX || !address || !count)
		return;
	scratch->jobs[at] = (struct copy_job){
		.address = address,
		.bytes_left = bytes_left,
		.count = count,
		.done = 0,
		.op = op,
		.unit_sz = unit_sz,
	};
	scratch->job_count++;
}

/* After a read of `size` bytes has failed: stages those in its first page, if the fault was in the next. */
__noinline int stage_first_page(struct scratch *scratch, __u64 address, __u64 size, int kind)
{
	__u64 in_page = ARCH_PAGE_SZ_MIN - address % ARCH_PAGE_SZ_MIN;

	barrier_var(in_page);
	if (!scratch || in_page >= size || in_page > ITEM_PIECE_SZ ||
	    !peek_user(scratch, payload_of(scratch), in_page, address))
		return 0;
	item_fill(&part_of(scratch)->item, scratch, kind, address, 0, in_page);
	return 1;
}

/* Copies a piece, and leaves the rest as a job. */
__noinline int add_memory(struct syscall_task *thread, struct scratch *scratch, __u64 address, __u64 size,
			  int kind)
{
	if (!thread || !scratch || !address || !size)
		return 0;
	struct call_item_head *item = small_item(thread);

	if (item && size <= SMALL_SZ) {
		if (peek_user(scratch, item + 1, size, address)) {
			item_fill(item, scratch, kind, address, 0, size);
			item_keep(thread, size);
		} else if (stage_first_page(scratch, address, size, kind)) {
			add_staged(thread, scratch);
		}
		return 0;
	}
	__u64 piece = size < ITEM_PIECE_SZ ? size : ITEM_PIECE_SZ;

	barrier_var(piece);
	if (piece > ITEM_PIECE_SZ)
		return 0;
	if (!peek_user(scratch, payload_of(scratch), piece, address))
		return stage_first_page(scratch, address, piece, kind) ? add_staged(thread, scratch) : 0;
	item_fill(&part_of(scratch)->item, scratch, kind, address, 0, piece);
	add_staged(thread, scratch);
	push_job(scratch, STEP_BYTES, address + piece, size - piece, kind, 0);
	return 0;
}

/* Likewise, for up to `limit` bytes. */
__noinline int add_string(struct syscall_task *thread, struct scratch *scratch, __u64 address, __u32 limit)
{
	if (!thread || !scratch || !address || scratch->foreign)
		return 0;
	struct call_item_head *item = small_item(thread);
	long size = item ? read_user_string(item + 1, SMALL_SZ, address) : SMALL_SZ;

	if (item && size > 0 && size < SMALL_SZ) {
		item_fill(item, scratch, ITEM_STRING, address, true, size - 1);
		item_keep(thread, size - 1);
		return 0;
	}
	/* A full buffer does not tell whether the string ended there, so ask for a byte more than is kept. */
	size = read_user_string(payload_of(scratch), ITEM_PIECE_SZ + 2, address);
	if (size <= 0) {
		scratch->failed = true;
		return stage_first_page(scratch, address, ITEM_PIECE_SZ + 1, ITEM_STRING)
			       ? add_staged(thread, scratch)
			       : 0;
	}
	bool ended = size <= ITEM_PIECE_SZ + 1;

	item_fill(&part_of(scratch)->item, scratch, ITEM_STRING, address, ended,
		  ended ? size - 1 : ITEM_PIECE_SZ);
	add_staged(thread, scratch);
	if (!ended && limit > ITEM_PIECE_SZ)
		push_job(scratch, STEP_STRING, address + ITEM_PIECE_SZ, limit - ITEM_PIECE_SZ, 0, 0);
	return 0;
}

__noinline int add_fd(struct syscall_task *thread, struct scratch *scratch, int fd)
{
	if (!thread || !scratch)
		return 0;
	struct file_work *work = &scratch->file;

	if (!file_set_fd(work, scratch->task, fd)) {
		add_bare(thread, scratch, ITEM_NO_FILE, 0, fd);
		return 0;
	}
	file_fingerprint(work);
	__u64 fingerprint = FILE_IN_SLOT(work->hash, fd);

	if (work->hash && thread->known_files[FILE_SLOT(fingerprint)] == fingerprint) {
		add_bare(thread, scratch, ITEM_FILE, fingerprint, fd);
		return 0;
	}
	file_describe(work);
	if (!work->described_sz)
		return 0;
	fingerprint = work->hash ? FILE_IN_SLOT(work->hash, fd) : 0;
	thread->has_described = true;
	if (fingerprint)
		thread->known_files[FILE_SLOT(fingerprint)] = fingerprint;
	item_fill(&part_of(scratch)->item, scratch, ITEM_FILE, fingerprint, fd, work->described_sz);
	return add_staged(thread, scratch);
}
