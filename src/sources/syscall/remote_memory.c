#include "sources/syscall/remote_memory.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/proc.h"

static size_t read_remote(s32 tid, u64 address, void *to, size_t size)
{
	struct iovec here = { .iov_base = to, .iov_len = size },
		     there = { .iov_base = (void *)address, .iov_len = size };
	ssize_t got = process_vm_readv(tid, &here, 1, &there, 1, 0);

	return got > 0 ? (size_t)got : 0;
}

static size_t read_remote_path(s32 tid, int fd, char *to, size_t size)
{
	struct proc_path link = fd == AT_FDCWD ? proc_path(tid, "cwd") : proc_path(tid, "fd/%d", fd);
	ssize_t got = readlink(link.text, to, size);

	return got > 0 ? (size_t)got : 0;
}

const struct remote_memory live_remote_memory = { .memory = read_remote, .path = read_remote_path };
