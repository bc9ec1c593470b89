/*
 * Whose turn it was on each CPU. A turn has a known thread only if the records at its two ends agree, and
 * none was lost between them.
 */
#pragma once

#include "base/error.h"
#include "model/event.h"

/* The idle task, a task that is not traced, or the kernel between two tasks. */
#define TID_NOBODY 0

struct task_id {
	s32 pid, tid; /* the pid may be ID_UNKNOWN where the tid is not */
};

#define UNKNOWN_TASK ((struct task_id){ ID_UNKNOWN, ID_UNKNOWN })

struct turn {
	u64 start_ns, end_ns; /* the first starts at 0, and the last ends at UINT64_MAX */
	struct task_id task;
	bool by_switch; /* a switch record began it */
};

struct turns;

struct turns *turns_new(void);
void turns_free(struct turns *turns);

/* A CPU's records must come in order of time. One that does not is taken for a loss. */
void turns_switch(struct turns *turns, u32 cpu, u64 ns, struct task_id from, struct task_id to);
/* `from` is NULL where the record does not say. */
void turns_arrive(struct turns *turns, u32 cpu, u64 ns, const struct task_id *from, struct task_id task);
/* Tracing began on this CPU, in this task. */
void turns_begin(struct turns *turns, u32 cpu, u64 ns, struct task_id task);
void turns_exit(struct turns *turns, u32 cpu, u64 ns, struct task_id task);
/* `cpu` may be ID_UNKNOWN. */
void turns_lose(struct turns *turns, s32 cpu, u64 ns);
/* Fails if the turns could not be kept. */
int turns_check(const struct turns *turns, struct error *err);

/* `index` counts from 0, up to the turn that ends at UINT64_MAX. It is fastest in rising order. */
struct turn turns_get(struct turns *turns, u32 cpu, size_t index);
