/* A change to what a process has mapped, with the file already in hand. */
#pragma once

#include "base/cursor.h"
#include "unwind/address_spaces.h"

enum mapping_change_kind {
	CHANGE_MAP,
	CHANGE_FORK,
	CHANGE_EXEC,
	CHANGE_LEADER_EXIT, /* its other threads may live on; it is never applied */
	CHANGE_GONE,
	CHANGE_MISSED, /* changes were lost, so nothing that is known can be trusted */
};

struct mapping_change {
	u64 time_ns;
	enum mapping_change_kind kind;
	s32 pid, tid;
	s32 parent_pid; /* 0 if it is not known */
	u64 start, size, offset;
	u64 generation;		  /* of the inode */
	struct file_request file; /* its path is not set */
	char path[];
};

typedef ARRAY(struct mapping_change *) mapping_change_list;

/* Release it with free(), once it is applied or before it is located. */
struct mapping_change *mapping_change_new(enum mapping_change_kind kind, u64 time_ns, s32 pid,
					  const char *path, size_t path_sz);
/* From the body of perf's MMAP2 record. */
struct mapping_change *mapping_change_from_record(struct cursor body, u64 time_ns);
size_t mapping_change_size(const struct mapping_change *change);
bool mapping_change_maps_file(const struct mapping_change *change);
/* Takes hold of the very file that was mapped, if that can still be done. */
void mapping_change_locate(struct mapping_change *change);
/* Adds, already located, what a process has mapped now. */
void mapping_changes_read_process(mapping_change_list *changes, s32 pid, u64 time_ns);
void mapping_change_apply(const struct mapping_change *change, struct address_spaces *spaces);
