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

struct address_space {
	ARRAY(struct mapping) mappings; /* by address */
};

/* `root` is as for mapped_files_new(). */
struct address_spaces *address_spaces_new(const char *root);
void address_spaces_free(struct address_spaces *spaces);

/* An executable mapping. Paths such as "//anon" and "[heap]" stand for anonymous memory. */
void address_spaces_map(struct address_spaces *spaces, s32 pid, u64 start, u64 size, u64 offset,
			const struct file_request *request);
/*
 * Whether a live process has put a copy of a file's code, as for huge pages, where it had that file mapped.
 */
bool address_spaces_holds_copy(const struct address_spaces *spaces, s32 pid, u64 start, u64 size);
/* A new process, not a thread. */
void address_spaces_fork(struct address_spaces *spaces, s32 parent_pid, s32 child_pid);
/* After an exec, or once the last thread is gone. */
void address_spaces_forget(struct address_spaces *spaces, s32 pid);
void address_spaces_forget_all(struct address_spaces *spaces);
/* As mapped_files_trim(). */
void address_spaces_trim(struct address_spaces *spaces);
/* As mapped_files_copied_sz(). */
u64 address_spaces_copied_sz(const struct address_spaces *spaces);
/* As mapped_files_limit() and mapped_files_have_refused(). */
void address_spaces_limit(struct address_spaces *spaces, u64 tables_sz);
bool address_spaces_have_refused(const struct address_spaces *spaces);
/* As mapped_files_skip_lines(). */
void address_spaces_skip_lines(struct address_spaces *spaces);

/* An empty one if nothing is known. It, its files and their frames last until the next change. */
const struct address_space *address_spaces_get(const struct address_spaces *spaces, s32 pid);
/* NULL if nothing is mapped there. */
const struct mapping *address_space_find(const struct address_space *space, u64 address);
bool path_is_anonymous(const char *path);

static inline u64 mapping_offset(const struct mapping *mapping, u64 address)
{
	return address - mapping->start + mapping->offset;
}
