/* The files that processes have mapped, each shared by all who map it, and what is known of each address. */
#pragma once

#include "base/clock.h"
#include "base/map.h"
#include "model/stack.h"
#include "symbols/binary.h"

#define FILES_TRIM_NS (40 * NS_PER_MS)

/* Which file is meant. */
struct file_request {
	const char *path; /* as the kernel gives it */
	/* From a recording of another tool: the file is looked for by its path, and must have this id. */
	const char *build_id; /* in hex, or NULL */
	/* From a live process: the file is never looked for by its path, which may since mean another. */
	bool is_live;
	u64 device, inode;
	int located_fd; /* as from safe_locate(), or -1. Ignored unless live */
	_Atomic u32
		*borrowers; /* if set, `located_fd` is lent until this is lowered; else it is taken over */
	struct timespec written; /* its mtime when it was located */
	/* Set if `located_fd` is a copy in memory. The id tells it from other versions. */
	u64 copy_id, copy_sz;
};

struct mapped_file {
	const char *path;
	/* The rest is mapped_files.c's own. */
	struct mapped_files *owner;
	u64 key;
	unsigned users;
	u64 released_at, used_at, copy_sz;
	u64 tables_sz; /* about what its binary takes once all has been read */
	const char *root, *build_id;
	int located_fd;
	struct timespec written;
	bool is_live, opened, skips_lines, is_on_root;
	bool was_refused; /* for want of room */
	struct binary *binary;
	struct map sites, names;
	struct arena arena;
};

/* `root` is the directory under which paths are looked for, or NULL. It is copied. */
struct mapped_files *mapped_files_new(const char *root);
void mapped_files_free(struct mapped_files *files);
/* As binary_skip_lines(), for each file that is new from now on. */
void mapped_files_skip_lines(struct mapped_files *files);
/*
 * Holds the memory for symbols and unwind tables to about this. To make room, a trim drops those that have
 * not been used for some seconds. While there is none, further files have neither names nor rules.
 */
void mapped_files_limit(struct mapped_files *files, u64 tables_sz);
/* Whether that has ever happened. */
bool mapped_files_have_refused(const struct mapped_files *files);
/* `pid` is a process that maps it: a live one's root may hold the debug file. */
struct mapped_file *mapped_files_get(struct mapped_files *files, const struct file_request *request, s32 pid);
void mapped_files_release(struct mapped_files *files, struct mapped_file *file);
/*
 * Call it every FILES_TRIM_NS. A file that has no user is closed by the second call if it is deleted or could
 * keep a mount busy, and otherwise after some seconds.
 */
void mapped_files_trim(struct mapped_files *files);
u64 mapped_files_copied_sz(const struct mapped_files *files);

/* NULL if the file is gone, is another than was mapped, or is no ELF file. */
struct binary *mapped_file_binary(struct mapped_file *file);
/* How to leave the code at this offset, or NULL. */
const struct unwind_rule *mapped_file_rule(struct mapped_file *file, u64 offset);
/* The frames for this offset, the innermost first; at least one. They last until the next trim. */
const struct frame *mapped_file_frames(struct mapped_file *file, u64 offset, size_t *count);

/* A copy of our own vDSO in a memfd, or -1. */
int vdso_open(void);
