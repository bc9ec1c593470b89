/* The syscall table, compiled: a plan for the kernel side and an event type for each form of each call. */
#pragma once

#include "syscall/form.h"

struct variant {
	struct variant_key key;
	u32 form;
};

struct syscall_table {
	struct table_options options;
	ARRAY(struct call_form *) forms; /* 0 is NULL */
	ARRAY(struct variant) variants;
	u16 form_of_number[CALL_ABI_COUNT]
			  [CALL_NUMBER_LIMIT]; /* that of unknown calls where there is no other */
	u16 unknown[CALL_ABI_COUNT];
	struct arena arena;
};

struct syscall_table *table_new(const struct table_options *options);
void table_free(struct syscall_table *table);
