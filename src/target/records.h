/* What the task iterator of tasks.bpf.c is asked, and answers. */
#pragma once

#include "bpf/records.h"

#define TARGET_IDS_MAX 1024

struct target_id {
	__s32 id;
	__u8 whole_process;
	__u8 found;
};

struct listed_task {
	__s32 pid, tid;
	__u32 is_kernel_thread;
	char comm[TASK_COMM_SZ];
};

struct task_iteration {
	__u32 mark_targets;  /* asked */
	__u32 mark_children; /* asked: also those of the targets that exist already */
	__u32 list_tasks;    /* asked: write a struct listed_task for each that is traced */
	__u32 marked, alive; /* answered */
	__u32 dying;	     /* answered: those that have begun to exit, and still have events to come */
};
