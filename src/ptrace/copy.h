/* Follows a call's plan on a stopped task, and makes the record that sources/syscall/steps.bpf.h would. */
#pragma once

#include "base/map.h"
#include "ptrace/sockets.h"
#include "syscall/table.h"

/* The table, as the tracer uses it. */
struct call_plans {
	const struct syscall_table *table;
	struct map variants; /* from a plan and a value to a form */
	bool names_descriptors;
	struct socket_cache *sockets;
};

/* One for each thread. Set the first three members; the rest starts out zeroed. */
struct call_copy {
	const struct call_plans *plans;
	s32 pid, tid;
	u64 operands[FROM_RESULT + 1];
	u32 word_sz;
	bool at_exit;
	struct buffer record; /* a struct call_record, its arguments and its items */
};

void call_plans_init(struct call_plans *plans, const struct syscall_table *table, bool names_descriptors);
/* Returns how much of it could be read. */
size_t task_read(s32 tid, u64 address, void *to, size_t size);

/* Starts the record, and copies what the call is given. Returns its plan, or NULL if it is not wanted. */
const struct call_plan *copy_entry(struct call_copy *copy, u32 abi, u64 number, const u64 *args,
				   u64 stack_pointer);
/* Adds where the call was made, if that was asked for. */
void copy_ip(struct call_copy *copy, u64 ip);
/* Adds the result, and what the call has written. */
void copy_exit(struct call_copy *copy, s64 result);

static inline struct call_record *copy_record(const struct call_copy *copy)
{
	return (struct call_record *)copy->record.data;
}
