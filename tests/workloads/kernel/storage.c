/* Steps for memory and block devices. */
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <time.h>

#include "provoke.h"

#define LARGE_SZ (4L << 20)

static volatile char *map_pages(long size, int flags)
{
	char *pages = (char *)MUST(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0));

	madvise(pages, size, MADV_NOHUGEPAGE);
	return pages;
}

static void tell_time(const char *name)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	tell(name, now.tv_sec * 1000000000ULL + now.tv_nsec);
}

void step_faults(const char *argument)
{
	volatile char *pages = map_pages((ROUNDS + 2) * PAGE, MAP_PRIVATE);
	int fd = MUST(open("/dev/zero", O_RDONLY));

	pin(sched_getcpu());
	tell("pages", (unsigned long)pages);
	for (int i = 0; i < ROUNDS; i++)
		pages[i * PAGE + 8] = 1;
	pages[ROUNDS * PAGE] = pages[ROUNDS * PAGE] + 1;
	MUST(read(fd, (char *)pages + (ROUNDS + 1) * PAGE, 1));
	/* This makes the kernel let go of new pages that it has yet to put on its lists. */
	MUST(madvise((char *)pages, PAGE, MADV_COLD));
	tell_time("unmap_ns");
	MUST(munmap((char *)pages, (ROUNDS + 2) * PAGE));
	tell_time("unmapped_ns");
}

void step_swap(const char *argument)
{
	pin(0);
	for (int shared = 0; shared < 2; shared++) {
		volatile char *pages = map_pages(ROUNDS * PAGE, shared ? MAP_SHARED : MAP_PRIVATE);

		tell("pages", (unsigned long)pages);
		for (int i = 0; i < ROUNDS * PAGE; i++)
			pages[i] = (char)i;
		MUST(madvise((char *)pages, ROUNDS * PAGE, MADV_PAGEOUT));
		for (int i = 0; i < ROUNDS; i++)
			if (pages[i * PAGE + 9] != 9)
				errx(1, "a page came back changed");
	}
}

void step_direct(const char *path)
{
	char *bytes = (char *)map_pages(LARGE_SZ, MAP_PRIVATE | MAP_POPULATE);
	int fd = open(path, O_RDWR | O_CREAT | O_DIRECT, 0600);

	tell("supported", fd >= 0);
	if (fd < 0)
		return;
	MUST(pwrite(fd, bytes, LARGE_SZ, LARGE_SZ));
	MUST(fdatasync(fd));
	tell_time("small_ns");
	for (int i = 0; i < ROUNDS; i++) {
		MUST(pwrite(fd, bytes, PAGE, LARGE_SZ + i * 4 * PAGE));
		MUST(pread(fd, bytes, PAGE, LARGE_SZ + i * 4 * PAGE));
	}
	tell_time("done_ns");
}

void step_cold(const char *device)
{
	int fd = MUST(open(device, O_RDONLY));
	char byte;

	posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
	for (int i = 0; i < ROUNDS; i++)
		MUST(pread(fd, &byte, 1, i * 64 * PAGE));
}

/* Each try reads the superblock into a buffer, and finds no file system. */
void step_mount(const char *device)
{
	for (int i = 0; i < ROUNDS; i++)
		if (!mount(device, ".", "minix", MS_RDONLY | MS_SILENT, NULL) || errno != EINVAL)
			err(1, "mount");
}
