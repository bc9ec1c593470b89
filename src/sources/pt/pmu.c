#include "sources/pt/pmu.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "arch/arch.h"
#include "perf/event.h"

bool pmu_read(const char *name, char text[PMU_TEXT_SZ])
{
	char *path = memory_format(PMU_DIRECTORY "/%s", name);
	FILE *file = fopen(path, "re");
	bool found = file && fgets(text, PMU_TEXT_SZ, file);

	if (file)
		(void)fclose(file);
	free(path);
	return found;
}

int pmu_open(const struct perf_event_attr *attr, int pid, int cpu, unsigned long flags)
{
	return perf_event_open(attr, pid, cpu, flags);
}

int pmu_control(int fd, unsigned long request, int argument)
{
	return ioctl(fd, request, (long)argument);
}

void *pmu_map(int fd, size_t offset, size_t size, bool writable)
{
	void *mapped =
		mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd, (off_t)offset);

	return mapped == MAP_FAILED ? NULL : mapped;
}

u64 pmu_tsc(void)
{
	return arch_read_counter();
}
