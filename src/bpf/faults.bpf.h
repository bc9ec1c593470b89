/* Which page faults count. */
#pragma once

#include "bpf/common.bpf.h"

struct task_struct___faults {
	int pagefault_disabled;
} __attribute__((preserve_access_index));

/* The kernel serves no fault of a reader that must not sleep, as ktape's programs are. */
static __always_inline bool task_serves_faults(struct task_struct *task)
{
	return !((struct task_struct___faults *)task)->pagefault_disabled;
}
