/* Records of sched.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum sched_kind {
	SCHED_SWITCH,
	SCHED_WAKING,
	SCHED_MIGRATE,
	SCHED_STATE,
	SCHED_KIND_COUNT
};

struct sched_record {
	struct record_head head;
	__s32 other_pid, other_tid;
	char other_comm[TASK_COMM_SZ];
	__u8 state, cause, in_interrupt, running;
	__u16 from_cpu, to_cpu;
};
