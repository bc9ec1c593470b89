/* Opens a perf event. */
#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

/* As perf_event_open(2), in no group, and closed on exec. */
static inline int perf_event_open(const struct perf_event_attr *attr, int pid, int cpu, unsigned long flags)
{
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, flags | PERF_FLAG_FD_CLOEXEC);
}
