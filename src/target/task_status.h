/* One task, as /proc shows it. */
#pragma once

#include "base/base.h"
#include "bpf/records.h"

struct task_status {
	s32 pid, tid, parent_pid, tracer_pid;
	u32 uid;
	u32 thread_count; /* of its process; 0 if it is not known */
	char state;
	bool is_descendant; /* tasks_visit() found it below a process that was named */
	char comm[TASK_COMM_SZ];
};

/* False if the task is gone. */
bool task_read_status(s32 tid, struct task_status *status);
/* Leaves `comm` as it is if the task is gone. */
void task_read_comm(s32 tid, char comm[TASK_COMM_SZ]);
