/*
 * Whose time slice it was on each CPU. A time slice has a known thread only if the records at its two ends
 * agree, and none was lost between them.
 */
#pragma once

#include "base/error.h"
#include "model/event.h"

/* The idle task, a task that is not traced, or the kernel between two tasks. */
#define TID_NOBODY 0

struct task_id {
	s32 pid, tid; /* the pid may be ID_UNKNOWN where the tid is not */
};

#define UNKNOWN_TASK ((struct task_id){ .pid = ID_UNKNOWN, .tid = ID_UNKNOWN })

struct time_slice {
	u64 start_ns, end_ns; /* the first starts at 0, and the last ends at UINT64_MAX */
	struct task_id task;
	bool by_switch; /* a switch record began it */
};

struct time_slices;

struct time_slices *time_slices_new(void);
void time_slices_free(struct time_slices *slices);

/* A CPU's records must come in order of time. One that does not is taken for a loss. */
void time_slices_switch(struct time_slices *slices, u32 cpu, u64 ns, struct task_id from, struct task_id to);
/* `from` is NULL where the record does not say. */
void time_slices_arrive(struct time_slices *slices, u32 cpu, u64 ns, const struct task_id *from,
			struct task_id task);
/* Tracing began on this CPU, in this task. */
void time_slices_begin(struct time_slices *slices, u32 cpu, u64 ns, struct task_id task);
void time_slices_exit(struct time_slices *slices, u32 cpu, u64 ns, struct task_id task);
/* `cpu` may be ID_UNKNOWN. */
void time_slices_lose(struct time_slices *slices, s32 cpu, u64 ns);
/* Fails if the time slices could not be kept. */
int time_slices_check(const struct time_slices *slices, struct error *err);

/* `index` counts from 0, up to the time slice that ends at UINT64_MAX. It is fastest in rising order. */
struct time_slice time_slices_get(struct time_slices *slices, u32 cpu, size_t index);
