/* The group timer. */
#include "sources/group/group.h"
#include "sources/timer/records.h"

#include "timer.skel.h"

/* clang-format off */
#define AT(member) GROUP_AT(itimer_record, member)

#define EXPIRY_FIELDS { \
	[EXPIRY_FUNCTION] = { GROUP_AT(timer_record, function), .reading = READ_FUNCTION }, \
	[EXPIRY_OWNER_PID] = { GROUP_AT(timer_record, owner_pid), .reading = READ_ID }, \
	[EXPIRY_OWNER_TID] = { GROUP_AT(timer_record, owner_tid), .reading = READ_ID }, \
}

static const struct group_kind kinds[TIMER_KIND_COUNT] = {
	[TIMER_EXPIRE] = { .type = &timer_expire_type,
	  .programs = "on_arm on_expire", .needs_context = true, .fields = EXPIRY_FIELDS },
	[TIMER_HRTIMER_EXPIRE] = { .type = &timer_hrtimer_expire_type,
	  .programs = "on_hrtimer_arm on_hrtimer_expire", .needs_context = true, .fields = EXPIRY_FIELDS },
	[TIMER_ITIMER_SET] = { .type = &timer_itimer_set_type, .programs = "on_itimer_set", .fields = {
		[ITIMER_SET_WHICH] = { AT(which) },
		[ITIMER_SET_INTERVAL_NS] = { AT(interval_ns) },
		[ITIMER_SET_VALUE_NS] = { AT(value_ns) },
	} },
	[TIMER_ITIMER_EXPIRE] = { .type = &timer_itimer_expire_type,
	  .programs = "on_itimer_expire", .fields = {
		[ITIMER_EXPIRE_WHICH] = { AT(which) },
		[ITIMER_EXPIRE_OWNER_PID] = { AT(owner_pid), .reading = READ_ID },
	} },
};
/* clang-format on */

static const struct group_type timer_group = { .name = "timer",
					       GROUP_KINDS(kinds),
					       .ring_sz = (size_t)512 << 10 };

GROUP_SOURCE(timer, STAGE_EVENTS)
