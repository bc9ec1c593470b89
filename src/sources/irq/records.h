/* Records of irq.bpf.c. */
#pragma once

#include "sources/group/records.h"

#include "arch/arch.h"

enum irq_kind {
	IRQ_HANDLER,
#if ARCH_HAS_VECTORS
	IRQ_VECTOR,
#endif
	IRQ_SOFTIRQ,
	IRQ_TASKLET,
	IRQ_WORK,
	IRQ_KIND_COUNT
};

#define IRQ_NAME_SZ 48

#if ARCH_HAS_VECTORS
#define VECTOR_ENUMERATOR(name) VECTOR_##name,
enum vector {
	FOR_EACH_VECTOR(VECTOR_ENUMERATOR)
};
#endif

/* All but a handler's end before `name`. */
struct irq_record {
	struct span_head span;
	__u64 function;
	__u32 number;
	__u8 which, interrupted, handled;
	char name[IRQ_NAME_SZ];
};
