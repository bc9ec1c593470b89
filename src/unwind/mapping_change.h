/* A change to what a process has mapped, with the file already in hand. */
#pragma once

#include "base/cursor.h"
#include "unwind/address_spaces.h"

enum change_kind {
	CHANGE_MAP,
	CHANGE_FORK,
	CHANGE_EXEC,
	CHANGE_LEADER_EXIT, /* its other threads may live on; it is never applied */
	CHANGE_GONE,
	CHANGE_MISSED, /* changes were lost, so nothing that is known can be trusted */
};

struct change {
	u64 time_ns;
	enum change_kind kind;
	s32 pid, tid, parent_pid;
	u64 start, size, offset;
	u64 generation;		  /* of the inode */
	struct file_request file; /* its path is not set */
	char path[];
};

typedef ARRAY(struct change *) change_list;

/* Release it with free(), once it is applied or before it is located. */
struct change *change_new(enum change_kind kind, u64 time_ns, s32 pid, const char *path, size_t path_sz);
/* From the body of perf's MMAP2 record. */
struct change *change_from_record(struct cursor body, u64 time_ns);
size_t change_size(const struct change *change);
bool change_maps_file(const struct change *change);
/* Takes hold of the very file that was mapped, if that can still be done. */
void change_locate(struct change *change);
/* Adds, already located, what a process has mapped now. */
void changes_read_process(change_list *changes, s32 pid, u64 time_ns);
void change_apply(const struct change *change, struct spaces *spaces);
