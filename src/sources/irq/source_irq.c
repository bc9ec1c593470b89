/* The group irq. */
#include "sources/group/group.h"
#include "sources/irq/records.h"

#include "irq.skel.h"

#if ARCH_HAS_VECTORS
#define HANDLER_MARKS NULL
#define VECTOR_PROGRAMS(name) #name "_entry? " #name "_exit? "
#define VECTOR_NAME(name) NAME_OF(#name, VECTOR_##name),
static const struct name vectors[] = { FOR_EACH_VECTOR(VECTOR_NAME) };
static const struct names vector_names = { .rest = REST_DECIMAL, NAMES_ITEMS(vectors) };
#else
#define HANDLER_MARKS entry_marks
#define ENTRY_MARK(function, origin) { #function, MARK_FROM_##origin },
static const struct group_mark entry_marks[] = { FOR_EACH_INTERRUPT_ENTRY(ENTRY_MARK){ 0 } };
#endif

/* As /proc/softirqs has them. */
static const struct name softirqs[] = {
	NAME_OF("HI", 0),      NAME_OF("TIMER", 1),    NAME_OF("NET_TX", 2),  NAME_OF("NET_RX", 3),
	NAME_OF("BLOCK", 4),   NAME_OF("IRQ_POLL", 5), NAME_OF("TASKLET", 6), NAME_OF("SCHED", 7),
	NAME_OF("HRTIMER", 8), NAME_OF("RCU", 9),
};
static const struct names softirq_names = { .rest = REST_DECIMAL, NAMES_ITEMS(softirqs) };

#define AT(member) GROUP_AT(irq_record, member)

/* clang-format off */
static const struct group_kind kinds[IRQ_KIND_COUNT] = {
	[IRQ_HANDLER] = { .type = &irq_handler_type, .programs = "handler_entry handler_exit",
	  .marks = HANDLER_MARKS, .fields = {
		[IRQ_HANDLER_IRQ] = { AT(number) },
		[IRQ_HANDLER_NAME] = { AT(name) },
		[IRQ_HANDLER_INTERRUPTED] = { AT(interrupted) },
		[IRQ_HANDLER_HANDLED] = { AT(handled) },
	} },
#if ARCH_HAS_VECTORS
	[IRQ_VECTOR] = { .type = &irq_vector_type, .programs = FOR_EACH_VECTOR(VECTOR_PROGRAMS), .fields = {
		[IRQ_VECTOR_NAME] = { AT(which), .reading = READ_NAME, .texts = &vector_names },
		[IRQ_VECTOR_VECTOR] = { AT(number) },
		[IRQ_VECTOR_INTERRUPTED] = { AT(interrupted) },
	} },
#endif
	[IRQ_SOFTIRQ] = { .type = &irq_softirq_type, .programs = "softirq_entry softirq_exit", .fields = {
		[IRQ_SOFTIRQ_NAME] = { AT(which), .reading = READ_NAME, .texts = &softirq_names },
	} },
	[IRQ_TASKLET] = { .type = &irq_tasklet_type, .programs = "tasklet_entry tasklet_exit", .fields = {
		[ONLY_FUNCTION] = { AT(function), .reading = READ_FUNCTION },
	} },
	[IRQ_WORK] = { .type = &irq_work_type, .programs = "work_start work_end", .fields = {
		[ONLY_FUNCTION] = { AT(function), .reading = READ_FUNCTION },
	} },
};
/* clang-format on */

static const struct group_type irq_group = { .name = "irq", GROUP_KINDS(kinds), .ring_sz = (size_t)1 << 20 };

GROUP_SOURCE(irq, STAGE_EVENTS)
