#include "symbols/safe_open.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

static void close_quietly(int fd)
{
	int error = errno;

	if (fd >= 0)
		close(fd);
	errno = error;
}

int safe_locate(const char *root, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };

	if (!root)
		return open(path, O_PATH | O_CLOEXEC);
	int root_fd = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	int fd = root_fd < 0 ? -1 : (int)syscall(SYS_openat2, root_fd, path, &how, sizeof(how));

	close_quietly(root_fd);
	return fd;
}

/* These pass for regular files, but reading one may block or act on a device. Most others have no size. */
static bool is_made_by_kernel(int fd)
{
	struct statfs st;

	return !fstatfs(fd, &st) &&
	       (st.f_type == SYSFS_MAGIC || st.f_type == PROC_SUPER_MAGIC || st.f_type == DEBUGFS_MAGIC);
}

int safe_reopen(int located_fd)
{
	struct stat st;
	char path[32];

	if (fstat(located_fd, &st))
		return -1;
	if (!S_ISREG(st.st_mode) || !st.st_size || is_made_by_kernel(located_fd)) {
		errno = S_ISDIR(st.st_mode) ? EISDIR : ENOEXEC;
		return -1;
	}
	(void)snprintf(path, sizeof(path), "/proc/self/fd/%d", located_fd);
	/* Without O_NONBLOCK, a lease on the file would hold us up. */
	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

int safe_open(const char *root, const char *path)
{
	int located_fd = safe_locate(root, path);
	int fd = located_fd < 0 ? -1 : safe_reopen(located_fd);

	close_quietly(located_fd);
	return fd;
}
