/* The group irq. */
#include "sources/group/group.h"
#include "sources/irq/records.h"

#include "irq.skel.h"

static const struct name modes[] = { NAME_OF("kernel", INTERRUPTED_KERNEL), NAME_OF("user", INTERRUPTED_USER),
				     NAME_OF("idle", INTERRUPTED_IDLE) };
static const struct names mode_names = { .rest = REST_DECIMAL, NAMES_ITEMS(modes) };

#define VECTOR_NAME(name) NAME_OF(#name, VECTOR_##name),
static const struct name vectors[] = { FOR_EACH_VECTOR(VECTOR_NAME) };
static const struct names vector_names = { .rest = REST_DECIMAL, NAMES_ITEMS(vectors) };

/* As /proc/softirqs has them. */
static const struct name softirqs[] = {
	NAME_OF("HI", 0),      NAME_OF("TIMER", 1),    NAME_OF("NET_TX", 2),  NAME_OF("NET_RX", 3),
	NAME_OF("BLOCK", 4),   NAME_OF("IRQ_POLL", 5), NAME_OF("TASKLET", 6), NAME_OF("SCHED", 7),
	NAME_OF("HRTIMER", 8), NAME_OF("RCU", 9),
};
static const struct names softirq_names = { .rest = REST_DECIMAL, NAMES_ITEMS(softirqs) };

#define AT(member) GROUP_AT(irq_record, member)
#define VECTOR_PROGRAMS(name) #name "_entry? " #name "_exit? "

/* clang-format off */
static const struct group_kind kinds[IRQ_KIND_COUNT] = {
	[IRQ_HANDLER] = { "irq:handler", SHAPE_SPAN, "handler_entry handler_exit", .fields = {
		{ { "irq", FIELD_INT }, AT(number) },
		{ { "name", FIELD_STRING }, AT(name) },
		{ { "interrupted", FIELD_NAMES, .names = &mode_names }, AT(interrupted) },
		{ { "handled", FIELD_BOOL }, AT(handled) },
	} },
	[IRQ_VECTOR] = { "irq:vector", SHAPE_SPAN, FOR_EACH_VECTOR(VECTOR_PROGRAMS), .fields = {
		{ { "name", FIELD_SYMBOL }, AT(which), READ_NAME, &vector_names },
		{ { "vector", FIELD_INT }, AT(number) },
		{ { "interrupted", FIELD_NAMES, .names = &mode_names }, AT(interrupted) },
	} },
	[IRQ_SOFTIRQ] = { "irq:softirq", SHAPE_SPAN, "softirq_entry softirq_exit", .fields = {
		{ { "name", FIELD_SYMBOL }, AT(which), READ_NAME, &softirq_names },
	} },
	[IRQ_TASKLET] = { "irq:tasklet", SHAPE_SPAN, "tasklet_entry tasklet_exit", .fields = {
		{ { "function", FIELD_SYMBOL }, AT(function), READ_FUNCTION },
	} },
	[IRQ_WORK] = { "irq:work", SHAPE_SPAN, "work_start work_end", .fields = {
		{ { "function", FIELD_SYMBOL }, AT(function), READ_FUNCTION },
	} },
};
/* clang-format on */

static const struct group_type irq_group = { "irq", GROUP_KINDS(kinds), (size_t)8 << 20 };

GROUP_SOURCE(irq, STAGE_EVENTS)
