/* Records of irq.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum irq_kind {
	IRQ_HANDLER,
	IRQ_VECTOR,
	IRQ_SOFTIRQ,
	IRQ_TASKLET,
	IRQ_WORK,
	IRQ_KIND_COUNT
};

enum interrupted {
	INTERRUPTED_KERNEL,
	INTERRUPTED_USER,
	INTERRUPTED_IDLE,
};

#define IRQ_NAME_SZ 48

/* Each has a pair of tracepoints on x86, if the kernel was built with the feature. */
/* clang-format off */
#define FOR_EACH_VECTOR(X) \
	X(local_timer) X(reschedule) X(call_function) X(call_function_single) X(irq_work) X(x86_platform_ipi) \
	X(thermal_apic) X(threshold_apic) X(deferred_error_apic) X(spurious_apic) X(error_apic)
/* clang-format on */

#define VECTOR_ENUMERATOR(name) VECTOR_##name,
enum vector {
	FOR_EACH_VECTOR(VECTOR_ENUMERATOR)
};

/* All but a handler's end before `name`. */
struct irq_record {
	struct span_head span;
	__u64 function;
	__u32 number;
	__u8 which, interrupted, handled;
	char name[IRQ_NAME_SZ];
};
