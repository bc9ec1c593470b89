/*
 * A descriptor's path as a query's text, written as syscall/decode/files.c would. Each CPU remembers the
 * latest by their fingerprints, and a program claims that memory while it uses it.
 */
#pragma once

#include "syscall/decode/file.bpf.h"

#include "bpf/query/texts.bpf.h"

#define KNOWN_PATHS 64
#define ANON_INODE_FS_MAGIC 0x09041934

struct known_path {
	__u64 fingerprint;
	__u64 size; /* QUERY_TEXT_SZ if only the user side can name the file */
	char bytes[QUERY_TEXT_SZ];
};

struct path_work {
	__u32 is_claimed;
	__u32 names_used; /* of the file's, which come leaf first */
	char name[QUERY_TEXT_SZ];
	char path[2 * QUERY_TEXT_SZ];
	struct file_work file;
	struct known_path known[KNOWN_PATHS];
};

PER_CPU(struct path_work, query_paths)

/* A name with its NUL is as long as with its slash, so the path is filled from a known end. */
static long prepend_name(__u32 index, struct path_work **context)
{
	struct path_work *work = *context;
	__u64 used = work->names_used % QUERY_TEXT_SZ;
	long size = bpf_probe_read_kernel_str(work->name, sizeof(work->name), &work->file.names[used]);
	__u64 at = (work->file.info.names_sz - used - size) % QUERY_TEXT_SZ;

	work->path[at] = '/';
	bpf_probe_read_kernel(&work->path[at + 1], (__u64)(size - 1) % QUERY_TEXT_SZ, work->name);
	work->names_used += size;
	return work->names_used >= work->file.info.names_sz;
}

/* These fill work->path, and return its size. */

static __always_inline __u64 write_pseudo_path(struct path_work *work)
{
	static const char socket[] = "socket:[%llu]", pipe[] = "pipe:[%llu]", anonymous[] = "anon_inode:%s";
	__u64 inode = work->file.info.inode, name = as_number((__u64)work->file.names);
	long size = 0;

	if (work->file.info.magic == SOCKFS_MAGIC)
		size = bpf_snprintf(work->path, QUERY_TEXT_SZ, socket, &inode, sizeof(inode));
	else if (work->file.info.magic == PIPEFS_MAGIC)
		size = bpf_snprintf(work->path, QUERY_TEXT_SZ, pipe, &inode, sizeof(inode));
	else if (work->file.info.magic == ANON_INODE_FS_MAGIC)
		size = bpf_snprintf(work->path, QUERY_TEXT_SZ, anonymous, &name, sizeof(name));
	return size > 0 ? size - 1 : QUERY_TEXT_SZ;
}

static __always_inline __u64 write_path(struct path_work *work)
{
	const struct file_info *info = &work->file.info;

	file_describe(&work->file);
	if (!work->file.described_sz || (info->flags & FILE_CUT) || info->names_sz >= QUERY_TEXT_SZ)
		return QUERY_TEXT_SZ;
	if (info->flags & FILE_PSEUDO)
		return write_pseudo_path(work);
	work->path[0] = '/';
	work->names_used = 0;
	if (!info->names_sz)
		return 1;
	struct path_work *context = work;

	bpf_loop(QUERY_TEXT_SZ, prepend_name, &context, 0);
	return info->names_sz;
}

static __always_inline int find_path(struct path_work *work, struct query_text *text, int fd)
{
	if (!file_set_fd(&work->file, bpf_get_current_task(), fd))
		return OUTCOME_ABSENT;
	file_fingerprint(&work->file);
	struct known_path *known = &work->known[(work->file.hash >> 1) % KNOWN_PATHS];

	if (!work->file.hash || known->fingerprint != work->file.hash) {
		known->size = write_path(work);
		known->fingerprint = work->file.described_sz ? work->file.hash : 0;
		bpf_probe_read_kernel(known->bytes, sizeof(known->bytes), work->path);
	}
	__u64 size = known->size;

	if (size >= QUERY_TEXT_SZ)
		return OUTCOME_UNKNOWN;
	bpf_probe_read_kernel(text->bytes, size, known->bytes);
	text->size = size;
	return OUTCOME_TRUE;
}

static __always_inline int query_read_path(struct query_text *text, int fd, bool may_be_cwd)
{
	if (fd < 0 && !(fd == AT_FDCWD && may_be_cwd))
		return OUTCOME_ABSENT;
	struct path_work *work = query_paths_here();

	if (!work || __sync_lock_test_and_set(&work->is_claimed, true))
		return OUTCOME_UNKNOWN;
	int outcome = find_path(work, text, fd);

	query_release(work);
	return outcome;
}
