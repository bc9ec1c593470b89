/* The classes of syscalls that strace's -e trace=%CLASS names. Each call's row lists its own. */
#pragma once

#include "base/base.h"

enum {
	CLASS_CLOCK = 1 << 0,
	CLASS_CREDS = 1 << 1,
	CLASS_DESC = 1 << 2,
	CLASS_FILE = 1 << 3,
	CLASS_FSTAT = 1 << 4,
	CLASS_FSTATFS = 1 << 5,
	CLASS_IPC = 1 << 6,
	CLASS_LSTAT = 1 << 7,
	CLASS_MEMORY = 1 << 8,
	CLASS_NETWORK = 1 << 9,
	CLASS_PROCESS = 1 << 10,
	CLASS_PURE = 1 << 11,
	CLASS_SIGNAL = 1 << 12,
	CLASS_STAT = 1 << 13,
	CLASS_STATFS = 1 << 14,
	CLASS_STATFS_LIKE = 1 << 15,
	CLASS_STAT_LIKE = 1 << 16,
};

/* `name` is given without its first %. 0 if there is no such class. */
u32 class_named(const char *name);
