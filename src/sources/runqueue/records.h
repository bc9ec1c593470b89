/* Records of runqueue.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum runqueue_kind {
	RUNQUEUE_WAIT,
	RUNQUEUE_KIND_COUNT
};

struct runqueue_record {
	struct span_head span;
	__u8 preempted;
};
