/*
 * Programs of a group on tracepoints that any context reaches, or whose record lacks what they need, so that
 * they cannot be hooks of bpf/hook.bpf.h.
 *
 * Each is a tp_btf program with a twin: a kprobe on the function that calls the tracepoint's callbacks, which
 * has the same arguments and runs just before, with preemption off. Where the kernel preempts tp_btf
 * programs, sources/group/twins.c turns the twins on and they do the work. The kernel skips a twin in an
 * interrupt that lands on a kprobe or a classic program, and only there does the tp_btf program make up for
 * it.
 */
#pragma once

#include "arch/arch.bpf.h"
#include "sources/group/group.bpf.h"

#define TWIN_ARGS_MAX 4

/* The kernel calls a tracepoint's only callback directly, and so would pass the twin by. */
SEC("raw_tp")
int second_callback(void *ctx)
{
	return 0;
}

/* Whether the twin has seen the present hit. NULL where another task could come between the two programs. */
static __always_inline bool *twin_has_run(void *map)
{
	__u32 level = interrupt_level();

	return level == LEVEL_TASK ? NULL : bpf_map_lookup_elem(map, &level);
}

static __always_inline bool twin_takes_hit(void *map)
{
	if (!twins.on)
		return false;
	bool *has_run = twin_has_run(map);

	if (has_run)
		*has_run = true;
	return true;
}

static __always_inline bool tracepoint_takes_hit(void *map)
{
	if (!config.classic || !twins.on)
		return true;
	bool *has_run = twin_has_run(map);

	if (!has_run)
		return false;
	if (*has_run) {
		*has_run = false;
		return false;
	}
	__sync_fetch_and_add(&twins.made_up, 1);
	return true;
}

/* Starts the definition of a program, whose body has `ctx` and the tracepoint's `args`, which are untyped. */
#define TWIN_HOOK(tracepoint, name) \
	struct { \
		__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY); \
		__uint(max_entries, LEVEL_COUNT); \
		__type(key, __u32); \
		__type(value, bool); \
	} name##_runs SEC(".maps"); \
	static __always_inline int name##_body(void *ctx, __u64 *args); \
	SEC("tp_btf/" tracepoint) int name(__u64 *ctx) \
	{ \
		return tracepoint_takes_hit(&name##_runs) ? name##_body(ctx, ctx) : 0; \
	} \
	SEC("kprobe.multi") int name##_twin(struct pt_regs *regs) \
	{ \
		__u64 args[TWIN_ARGS_MAX] = LATER_FUNCTION_ARGS(regs); \
\
		return twin_takes_hit(&name##_runs) ? name##_body(regs, args) : 0; \
	} \
	static __always_inline int name##_body(void *ctx, __u64 *args)
