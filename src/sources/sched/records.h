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

/* Up to STATE_IDLE, in the order of the kernel's bits. */
enum task_state {
	STATE_RUNNABLE,
	STATE_SLEEPING,
	STATE_UNINTERRUPTIBLE,
	STATE_STOPPED,
	STATE_TRACED,
	STATE_DEAD,
	STATE_ZOMBIE,
	STATE_PARKED,
	STATE_IDLE,
	STATE_NEW,
};

struct sched_record {
	struct record_head head;
	__s32 other_pid, other_tid;
	char other_comm[TASK_COMM_SZ];
	__u8 state, cause, in_interrupt, running;
	__u16 from_cpu, to_cpu;
};
