/* A seccomp filter that stops a task only at the calls that the tracer must see. */
#pragma once

#include "syscall/table.h"
#include "target/unprivileged.h"

/* What a call may change of that which the tracer keeps track of. */
enum {
	MAY_RENAME = 1,
	MAY_FILTER = 2,
	MAY_MAP = 4,
};

struct call_effects {
	u8 of_number[CALL_ABI_COUNT][CALL_NUMBER_LIMIT];
};

void call_effects_init(struct call_effects *effects, bool with_mappings);
/* Leaves it empty if it would spare no call. */
void filter_build(struct command_filter *filter, const struct syscall_table *table,
		  const struct call_effects *effects);
