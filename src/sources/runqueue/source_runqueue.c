/* The group runqueue. */
#include "sources/group/group.h"
#include "sources/runqueue/records.h"

#include "runqueue.skel.h"

/* clang-format off */
static const struct group_kind kinds[RUNQUEUE_KIND_COUNT] = {
	[RUNQUEUE_WAIT] = { .type = &runqueue_wait_type, .programs = "on_switch on_wakeup on_first_wakeup", .fields = {
		[RUNQUEUE_WAIT_PREEMPTED] = { GROUP_AT(runqueue_record, preempted) },
	} },
};
/* clang-format on */

static const struct group_type runqueue_group = { .name = "runqueue",
						  GROUP_KINDS(kinds),
						  .ring_sz = (size_t)1 << 20 };

GROUP_SOURCE(runqueue, STAGE_CONTEXT)
