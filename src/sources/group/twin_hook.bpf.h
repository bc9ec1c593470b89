/*
 * Programs of a group on tracepoints that any context reaches, or whose record lacks what they need, so that
 * they cannot be hooks of bpf/hook.bpf.h.
 *
 * Each is a tp_btf program with a twin: a kprobe on the function that calls the tracepoint's callbacks, which
 * has the same arguments and runs just before, with preemption off. Where the kernel preempts tp_btf
 * programs, sources/group/twins.c turns the twins on and they do the work. A twin leaves a mark, by which the
 * tp_btf program knows to do nothing. Without one it takes the hit itself: the kernel skips a twin in an
 * interrupt that lands on a kprobe or a classic program, and on arm64 its function may have been inlined.
 */
#pragma once

#include "arch/arch.bpf.h"
#include "sources/group/group.bpf.h"

#define TWIN_ARGS_MAX 4
#define EEXIST 17

/* The kernel calls a tracepoint's only callback directly, and so would pass the twin by. */
SEC("raw_tp")
int second_callback(void *ctx)
{
	return 0;
}

/* One that stays here stands for a skip of the tp_btf program that lost nothing. twins_choose() sizes it. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u64);
	__type(value, bool);
} twin_marks SEC(".maps");

/* A task_struct is far larger than what is added to its address. */
static __always_inline __u64 mark_key(__u32 hook)
{
	return bpf_get_current_task() + (__u64)hook * LEVEL_COUNT + interrupt_level();
}

static __always_inline bool twin_takes_hit(__u32 hook)
{
	if (!twins.on)
		return false;
	__u64 key = mark_key(hook);
	long error = bpf_map_update_elem(&twin_marks, &key, &(bool){ true }, BPF_NOEXIST);

	if (error == -EEXIST)
		__sync_fetch_and_add(&twins.marks_reused, 1);
	return !error || error == -EEXIST;
}

static __always_inline bool tracepoint_takes_hit(__u32 hook)
{
	if (!config.classic || !twins.on)
		return true;
	__u64 key = mark_key(hook);

	return bpf_map_delete_elem(&twin_marks, &key) != 0;
}

/* Starts the definition of a program, whose body has `ctx` and the tracepoint's `args`, which are untyped. */
#define TWIN_HOOK(tracepoint, name) \
	enum { \
		name##_hook = __COUNTER__ \
	}; \
	static __always_inline int name##_body(void *ctx, __u64 *args); \
	SEC("tp_btf/" tracepoint) int name(__u64 *ctx) \
	{ \
		return tracepoint_takes_hit(name##_hook) ? name##_body(ctx, ctx) : 0; \
	} \
	SEC("kprobe.multi") int name##_twin(struct pt_regs *regs) \
	{ \
		__u64 args[TWIN_ARGS_MAX] = LATER_FUNCTION_ARGS(regs); \
\
		return twin_takes_hit(name##_hook) ? name##_body(regs, args) : 0; \
	} \
	static __always_inline int name##_body(void *ctx, __u64 *args)
