/* What /proc knows of a thread, and the scheduler keeps at no cost to it. */
#pragma once

#include "base/buffer.h"

struct task_times {
	u64 run_ns;  /* on a CPU */
	u64 wait_ns; /* for one, not counting a wait that is still under way */
};

/* False if the thread has gone, or the kernel lacks CONFIG_SCHED_INFO. */
bool task_times_read(s32 tid, struct task_times *times);
/* 'R', 'S' and so on; 0 if the thread has gone. */
char task_state_read(s32 tid);
/* The kernel function in which it sleeps, and its cgroup of version 2. They add nothing if unknown. */
void task_wait_channel_read(s32 tid, struct buffer *out);
void task_cgroup_read(s32 tid, struct buffer *out);
