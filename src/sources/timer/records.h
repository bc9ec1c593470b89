/* Records of timer.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum timer_kind {
	TIMER_EXPIRE,
	TIMER_HRTIMER_EXPIRE,
	TIMER_ITIMER_SET,
	TIMER_ITIMER_EXPIRE,
	TIMER_KIND_COUNT
};

struct timer_record {
	struct record_head head;
	__u64 function;
	__s32 owner_pid, owner_tid;
};

struct itimer_record {
	struct record_head head;
	__u64 interval_ns, value_ns;
	__s32 which, owner_pid;
};
