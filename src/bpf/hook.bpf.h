/*
 * Programs on tracepoints that only tasks reach, and that must not miss a hit.
 *
 * The kernel skips a tp_btf program that is already running on that CPU. From Linux 7.0 such a program can
 * be preempted, and until it resumes it is skipped for every other task there. A classic tracepoint program
 * runs with preemption off, but costs more and sees only the tracepoint's record. So each of these is written
 * for both forms, and bpf/hooks.c chooses one.
 *
 * In either form no two runs of one program overlap on a CPU, so it may keep scratch space for each CPU.
 *
 * Do not use this where an interrupt can reach the tracepoint: a classic program is skipped inside any other.
 * sources/group/twin_hook.bpf.h serves there.
 */
#pragma once

#include "bpf/common.bpf.h"

/* Starts the definition of a program, whose body has `ctx`. Returning 0 would hide the event from perf. */
#define TASK_HOOK(tracepoint, name) \
	static __always_inline void name##_body(__u64 *ctx); \
	SEC("tracepoint/" tracepoint) int name(__u64 *ctx) \
	{ \
		name##_body(ctx); \
		return 1; \
	} \
	static __always_inline void name##_body(__u64 *ctx)

/*
 * The kernel's way into a program costs more than most of ours do. So on the busiest tracepoints only one
 * program is attached, and each jumps to the next: bpf/chains.c fills NAME_next.
 */
#define CHAINED_PROGRAM(section, name, result) \
	struct { \
		__uint(type, BPF_MAP_TYPE_PROG_ARRAY); \
		__uint(max_entries, 1); \
		__type(key, __u32); \
		__type(value, __u32); \
	} name##_next SEC(".maps"); \
	static __always_inline void name##_body(__u64 *ctx); \
	SEC(section) int name(__u64 *ctx) \
	{ \
		name##_body(ctx); \
		bpf_tail_call_static(ctx, &name##_next, 0); \
		return result; \
	} \
	static __always_inline void name##_body(__u64 *ctx)

/* A TASK_HOOK on sys_enter or sys_exit. */
#define SYSCALL_HOOK(tracepoint, name) CHAINED_PROGRAM("tracepoint/raw_syscalls/" tracepoint, name, 1)
/* A tp_btf program on sched_switch or sched_waking. */
#define SCHED_HOOK(tracepoint, name) CHAINED_PROGRAM("tp_btf/" tracepoint, name, 0)

/* For a tracepoint's record, in the classic form. The barrier keeps the load out of the other form. */
#define HOOK_FIELD(record_type, member) \
	({ \
		barrier(); \
		typeof(((struct record_type *)ctx)->member) value_ = ((struct record_type *)ctx)->member; \
		barrier_var(value_); \
		value_; \
	})

/* A value that is both the tracepoint's argument `index` and a member of its record. */
#define HOOK_ARG(index, record_type, member) \
	(config.classic ? (__u64)HOOK_FIELD(record_type, member) : ctx[index])

/* At sys_enter and sys_exit. */
static __always_inline struct pt_regs *hook_regs(__u64 *ctx, struct task_struct *task)
{
	return (struct pt_regs *)(config.classic ? bpf_task_pt_regs(task) : ctx[0]);
}
