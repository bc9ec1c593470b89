/*
 * A dump of all that the kernel gave a trace: tap.c writes it, and fake_kernel.c plays it to the same code.
 * It holds raw records, so it is good only for the source tree that made it.
 *
 * Both files stand in for functions of ktape's: the build has the linker wrap each that they define.
 */
#pragma once

#include "base/cursor.h"

enum entry_kind {
	ENTRY_OPTIONS, /* a command and its options, each with a NUL; dumps.py puts this first */
	ENTRY_RECORD,  /* of the ring `ring`, counted in the order in which they were made */
	ENTRY_CHANGE,  /* a struct mapping_change */
	ENTRY_ROUND,   /* a struct round, after the records that the merge handed over in it */
};

/* Whose records a ring holds. */
enum ring_owner {
	OWNER_OTHER,
	OWNER_SYSCALLS,
	OWNER_STACKS,
	OWNER_PROBES,
	OWNER_PROCESSES,
	OWNER_COUNT
};

/* Its bytes follow, padded to a multiple of 8. */
struct entry_head {
	u32 kind, size;
	u32 ring, owner;
};

struct round {
	u64 horizon_ns;
	u64 started_ns, stopped_ns; /* as in struct capture */
};

#define RINGS_MAX 32

/* NULL at the end. */
static inline const struct entry_head *dump_next(struct cursor *dump)
{
	struct cursor head = cursor_take(dump, sizeof(struct entry_head));

	if (cursor_overran(dump))
		return NULL;
	const struct entry_head *entry = (const void *)head.at;

	cursor_take(dump, roundup((size_t)entry->size, 8));
	return cursor_overran(dump) ? NULL : entry;
}

/*
 * Runs its command on it, and returns the exit status. With more than one CPU, each has a task of its own,
 * and the dump's syscalls are dealt out among those.
 */
int dump_replay(struct cursor dump, u32 cpu_count);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(name) __wrap_##name
#define REAL(name) __real_##name
#define DECLARE_REAL(name) typeof(name) REAL(name)
/* NOLINTEND(bugprone-macro-parentheses) */
