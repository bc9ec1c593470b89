/* All that the recorder asks of the kernel and the processor. The tests link a model in place of pmu.c. */
#pragma once

#include <linux/perf_event.h>

#include "base/base.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices/intel_pt"
#define PMU_TEXT_SZ 64

/* A file of PMU_DIRECTORY, such as "caps/mtc". False if there is none. */
bool pmu_read(const char *name, char text[PMU_TEXT_SZ]);
/* These fail as perf_event_open, ioctl and mmap do, but pmu_map() with NULL. */
int pmu_open(const struct perf_event_attr *attr, int pid, int cpu, unsigned long flags);
int pmu_control(int fd, unsigned long request, int argument);
void *pmu_map(int fd, size_t offset, size_t size, bool writable);
u64 pmu_tsc(void);
