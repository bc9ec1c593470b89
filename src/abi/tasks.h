/* What the task iterator of tasks.bpf.c is asked, and answers. */
#pragma once

#include "abi/record.h"

#define TARGET_IDS_MAX 1024

struct target_id {
	__s32 id;
	__u8 whole_process;
	__u8 found;
};

struct census {
	__u32 mark_targets;  /* asked */
	__u32 mark_children; /* asked: also those of the targets that exist already */
	__u32 list_pids;     /* asked: write the pid of each traced task */
	__u32 marked, alive; /* answered */
};
