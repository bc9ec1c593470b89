#include "perf/hotplug.h"

#include <bpf/libbpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The kernel makes this directory anew whenever the CPU comes online. 0 while it is offline. */
static u64 generation_of(u32 cpu)
{
	char *path = memory_format("/sys/devices/system/cpu/cpu%u/topology", cpu);
	struct stat st;
	u64 number = stat(path, &st) ? 0 : st.st_ino;

	free(path);
	return number;
}

/* An event that is opened on a CPU on its way up may never fire. Reading this file waits until it is up. */
static void await_online(u32 cpu)
{
	char *path = memory_format("/sys/devices/system/cpu/cpu%u/online", cpu);
	FILE *file = fopen(path, "re");

	if (file) {
		(void)fgetc(file);
		(void)fclose(file);
	}
	free(path);
}

u32 hotplug_cpu_count(void)
{
	int count = libbpf_num_possible_cpus();

	return (u32)MAX(count, 1);
}

struct hotplug_watch hotplug_watch(u32 cpu)
{
	return (struct hotplug_watch){ .cpu = cpu, .generation = generation_of(cpu) };
}

bool hotplug_came_online(const struct hotplug_watch *watch, bool is_open)
{
	u64 generation = generation_of(watch->cpu);

	/* The directory is there a little before the CPU is, so the last try may have opened nothing. */
	if (!generation || (generation == watch->generation && is_open))
		return false;
	await_online(watch->cpu);
	return true;
}
