/* The group timer. */
#include "model/uapi_names.h"
#include "sources/group/group.h"
#include "sources/timer/records.h"

#include "timer.skel.h"

/* clang-format off */
#define EXPIRY_FIELDS { \
	{ { "function", FIELD_SYMBOL }, GROUP_AT(timer_record, function), READ_FUNCTION }, \
	{ { "owner_pid", FIELD_INT }, GROUP_AT(timer_record, owner_pid), READ_ID }, \
	{ { "owner_tid", FIELD_INT }, GROUP_AT(timer_record, owner_tid), READ_ID }, \
}
#define AT(member) GROUP_AT(itimer_record, member)

static const struct group_kind kinds[TIMER_KIND_COUNT] = {
	[TIMER_EXPIRE] = { "timer:expire", SHAPE_INSTANT, "on_arm on_expire", .needs_cause = true, EXPIRY_FIELDS },
	[TIMER_HRTIMER_EXPIRE] = { "timer:hrtimer_expire", SHAPE_INSTANT, "on_hrtimer_arm on_hrtimer_expire",
				   .needs_cause = true, EXPIRY_FIELDS },
	[TIMER_ITIMER_SET] = { "timer:itimer_set", SHAPE_INSTANT, "on_itimer_set", .fields = {
		{ { "which", FIELD_NAMES, .names = &itimer_names }, AT(which) },
		{ { "interval_ns", FIELD_UINT }, AT(interval_ns) },
		{ { "value_ns", FIELD_UINT }, AT(value_ns) },
	} },
	[TIMER_ITIMER_EXPIRE] = { "timer:itimer_expire", SHAPE_INSTANT, "on_itimer_expire", .fields = {
		{ { "which", FIELD_NAMES, .names = &itimer_names }, AT(which) },
		{ { "owner_pid", FIELD_INT }, AT(owner_pid), READ_ID },
	} },
};
/* clang-format on */

static const struct group_type timer_group = { "timer", GROUP_KINDS(kinds), (size_t)4 << 20 };

GROUP_SOURCE(timer, STAGE_EVENTS)
