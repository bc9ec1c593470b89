/*
 * What code each process has mapped. Tell it of each change in order of time, and ask in between. The kernel
 * reports no munmap: a mapping lasts until another covers it.
 */
#pragma once

#include "unwind/mapped_files.h"

struct mapping {
	u64 start, end;
	u64 offset;		  /* of `start` in the file */
	struct mapped_file *file; /* NULL for anonymous memory, such as a JIT's */
};

struct space {
	ARRAY(struct mapping) mappings; /* by address */
};

/* `root` is as for files_new(). */
struct spaces *spaces_new(const char *root);
void spaces_free(struct spaces *spaces);

/* An executable mapping. Paths such as "//anon" and "[heap]" stand for anonymous memory. */
void spaces_map(struct spaces *spaces, s32 pid, u64 start, u64 size, u64 offset,
		const struct file_request *request);
/* A new process, not a thread. */
void spaces_fork(struct spaces *spaces, s32 parent_pid, s32 child_pid);
/* After an exec, or once the last thread is gone. */
void spaces_forget(struct spaces *spaces, s32 pid);
void spaces_forget_all(struct spaces *spaces);
/* As files_trim(). */
void spaces_trim(struct spaces *spaces);
/* As files_copied_sz(). */
u64 spaces_copied_sz(const struct spaces *spaces);
/* As files_skip_lines(). */
void spaces_skip_lines(struct spaces *spaces);

/* An empty one if nothing is known. It, its files and their frames last until the next change. */
const struct space *spaces_get(const struct spaces *spaces, s32 pid);
/* NULL if nothing is mapped there. */
const struct mapping *space_find(const struct space *space, u64 address);
bool path_is_anonymous(const char *path);

static inline u64 mapping_offset(const struct mapping *mapping, u64 address)
{
	return address - mapping->start + mapping->offset;
}
