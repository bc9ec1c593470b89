/*
 * Makes the same varied calls on each run, for filters and counts to choose among. It works in the current
 * directory.
 *
 *   questions mixed SEED N    opens, reads, seeks and renames itself at random
 *   questions seeks N KINDS   N seeks on /dev/null, to KINDS offsets in turn
 *   questions names N         tries to open N paths that are all different
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "must.h"

#define PICK(array) ((array)[random() % (sizeof(array) / sizeof(*(array)))])
#define LONG_NAME "long-0123456789012345678901234567890123456789012345678901234567890123456789"

static char buffer[1 << 16];

static void use(int fd)
{
	static const long sizes[] = { 0, 1, 7, 100, 4095, 4096, 4097, sizeof(buffer) };
	static const long offsets[] = { -5, -1, 0, 3, 4096, 1L << 33 };
	static const int whences[] = { SEEK_SET, SEEK_CUR, SEEK_END };
	long size = PICK(sizes), offset = PICK(offsets);

	if (random() % 2)
		syscall(SYS_pread64, fd, buffer, size, offset);
	else
		syscall(SYS_lseek, fd, offset, PICK(whences));
}

static void run_mixed(long count)
{
	static const int flags[] = { O_RDONLY, O_RDONLY | O_CLOEXEC, O_WRONLY, O_RDWR | O_CREAT,
				     O_RDONLY | O_DIRECTORY };
	static const char *const names[] = { "alpha", "beta", "alphabet", "name of 15 bytes" };
	char too_long[400] = "";
	const char *paths[] = {
		"/etc/passwd",	"/etc/nowhere/x", "/dev/null",	    "/",      "",   "data",
		"deep/er/data", LONG_NAME,	  (LONG_NAME "-2"), too_long, NULL, (char *)8
	};
	int others[] = { eventfd(0, 0), socket(AF_UNIX, SOCK_DGRAM, 0), -1, 999, 0, 0 };

	memset(too_long, 'x', sizeof(too_long) - 1);
	MUST(pipe(&others[4]));
	for (long i = 0; i < count; i++) {
		const char *path = PICK(paths);
		/* Only its own files may be opened for writing. */
		int how = path > (char *)8 && *path == '/' ? O_RDONLY : PICK(flags);
		int fd = (int)syscall(SYS_openat, AT_FDCWD, path, how, 0644);

		use(fd >= 0 ? fd : PICK(others));
		if (fd >= 0)
			close(fd);
		if (random() % 8 == 0)
			prctl(PR_SET_NAME, PICK(names));
	}
}

int main(int argc, char **argv)
{
	if (argc == 4 && !strcmp(argv[1], "mixed")) {
		srandom(atoi(argv[2]));
		run_mixed(atol(argv[3]));
	} else if (argc == 4 && !strcmp(argv[1], "seeks")) {
		int fd = MUST(open("/dev/null", O_RDONLY));

		for (long i = 0, count = atol(argv[2]), kinds = atol(argv[3]); i < count; i++)
			lseek(fd, i % kinds, SEEK_END);
	} else if (argc == 3 && !strcmp(argv[1], "names")) {
		for (long i = 0, count = atol(argv[2]); i < count; i++) {
			sprintf(buffer, "absent-%ld", i);
			(void)access(buffer, F_OK);
		}
	} else {
		errx(2, "usage: questions mixed SEED N | seeks N KINDS | names N");
	}
	return 0;
}
