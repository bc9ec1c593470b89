/*
 * Adds up each thread's calls as they return, in place of sending them.
 *
 * Context: tasks. Only a thread itself writes its record.
 */
#pragma once

#include "sources/syscall/query.bpf.h"
#include "sources/syscall/tally_records.h"

const volatile bool only_tallies;
const volatile __u8 tally_of_number[CALL_ABI_COUNT][CALL_NUMBER_LIMIT];

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct tally_record);
} tallies SEC(".maps");

static __always_inline struct tally_record *known_tally(struct task_struct *task)
{
	return bpf_map_lookup_elem(&tallies, &(__u32){ task->pid });
}

static __always_inline struct tally_record *new_tally(struct task_struct *task)
{
	struct tally_record fresh;

	__builtin_memset(&fresh, 0, sizeof(fresh));
	fresh.pid = task_pid(task);
	fresh.tid = task_tid(task);
	task_comm(fresh.comm, task);
	bpf_map_update_elem(&tallies, &(__u32){ task->pid }, &fresh, BPF_NOEXIST);
	return known_tally(task);
}

static __always_inline void tally_add(struct tally_record *tally, __u32 abi, __u64 number, long result)
{
	barrier_var(number);
	__u8 counted = number < CALL_NUMBER_LIMIT ? tally_of_number[abi & 1][number] : 0;

	tally->calls++;
	if ((__u64)result >= (__u64)-ERRNO_MAX) {
		tally->errors++;
		return;
	}
	tally->read_sz += counted & TALLY_READ ? result : 0;
	tally->written_sz += counted & TALLY_WRITTEN ? result : 0;
}

/* A thread that is gone cannot be asked for its name. */
static __always_inline void tally_exit(struct task_struct *task)
{
	struct tally_record *tally = known_tally(task);

	if (tally) {
		task_comm(tally->comm, task);
		tally->has_exited = true;
	}
}
