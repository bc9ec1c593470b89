#include "capture/peeker.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

static size_t peek_memory(s32 tid, u64 address, void *to, size_t size)
{
	struct iovec here = { to, size }, there = { (void *)address, size };
	ssize_t got = process_vm_readv(tid, &here, 1, &there, 1, 0);

	return got > 0 ? (size_t)got : 0;
}

bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 && strtol(self, NULL, 10) == getpid();
}

static size_t peek_path(s32 tid, int fd, char *to, size_t size)
{
	char *link = fd == AT_FDCWD ? memory_format("/proc/%d/cwd", tid)
				    : memory_format("/proc/%d/fd/%d", tid, fd);
	ssize_t got = proc_is_ours() ? readlink(link, to, size) : 0;

	free(link);
	return got > 0 ? (size_t)got : 0;
}

const struct peeker live_peeker = { peek_memory, peek_path };
