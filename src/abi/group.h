/* What the records of all the kernel's groups share. capture/group.h turns them into events. */
#pragma once

#include "abi/record.h"

/* In a head's flags. */
#define GROUP_ABSENT(field) (1U << (field)) /* the event's field of this index does not apply */
#define GROUP_UNREADABLE(field) (1U << (12 + (field)))
#define GROUP_BEGAN_EARLIER (1U << 24)
#define GROUP_UNFINISHED (1U << 25)
#define GROUP_FIELDS_MAX 12

struct span_head {
	struct record_head head;
	__u64 start_ns;
};

/* On whose behalf a CPU works. */
enum cause {
	CAUSE_TASK,
	CAUSE_TIMER,
	CAUSE_BLOCK,
	CAUSE_NET,
	CAUSE_IRQ,
};
