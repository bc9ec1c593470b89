#include "capture/prefault.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define PART_SZ_MIN ((size_t)3 << 20)
#define PARTS_MAX 8

struct prefault_part {
	char *start;
	size_t size;
	pthread_t thread;
	bool has_thread;
};

static void *populate(void *context)
{
	const struct prefault_part *part = context;
	size_t into_page = (uintptr_t)part->start % (size_t)getpagesize();

	madvise(part->start - into_page, part->size + into_page, MADV_POPULATE_WRITE);
	return NULL;
}

void prefault(char *memory, size_t size)
{
	struct prefault_part parts[PARTS_MAX];
	size_t count = MIN(size / PART_SZ_MIN, PARTS_MAX);

	count = count > 1 ? MIN(count, (size_t)get_nprocs()) : count;
	for (size_t i = 0; i < count; i++) {
		parts[i] =
			(struct prefault_part){ .start = memory + i * (size / count), .size = size / count };
		parts[i].has_thread =
			i + 1 < count && !pthread_create(&parts[i].thread, NULL, populate, &parts[i]);
		if (!parts[i].has_thread)
			populate(&parts[i]);
	}
	for (size_t i = 0; i < count; i++)
		if (parts[i].has_thread)
			pthread_join(parts[i].thread, NULL);
}
