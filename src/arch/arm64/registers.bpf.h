/* How a task, an interrupt and a syscall look on arm64, to the kernel side. */
#pragma once

#include "arch/arm64/arch.h"
#include "bpf/kernel.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct pt_regs {
	__u64 regs[31], sp, pc, pstate, orig_x0;
	__s32 syscallno;
};

struct task_struct___arm64 {
	struct {
		struct {
			unsigned long tp_value;
		} uw;
	} thread;
};

#pragma clang attribute pop

/* No other CPU sees the store out of order with others. BPF has no barrier, but its exchange is one. */
static __always_inline void store_release(__u32 *place, __u32 value)
{
	(void)__sync_lock_test_and_set(place, value);
}

/* Loads before it are done before those behind it. */
static __always_inline void order_loads(void)
{
	__u32 word = 0;

	store_release(&word, 0);
}

static __always_inline struct pt_regs *user_regs(struct task_struct *task)
{
	return (struct pt_regs *)bpf_task_pt_regs(task);
}

static __always_inline bool regs_are_compat(struct pt_regs *regs)
{
	return regs->pstate & PSTATE_AARCH32;
}

/* A 32-bit thread has it in r13. */
static __always_inline __u64 regs_sp(struct pt_regs *regs)
{
	__u64 native = regs->sp, compat = (__u32)regs->regs[13];

	/* The verifier refuses the load that the compiler would make by merging these. */
	barrier_var(native);
	barrier_var(compat);
	return regs_are_compat(regs) ? compat : native;
}

static __always_inline __u64 regs_ip(struct pt_regs *regs)
{
	return regs->pc;
}

static __always_inline __u64 regs_goroutine(struct pt_regs *regs)
{
	return regs->regs[28];
}

/*
 * The base of thread-local variables. A program sets it without the kernel, which saves it only at a switch:
 * until a new program's first thread has had one, this is still the old program's.
 */
static __always_inline __u64 thread_pointer(struct task_struct *task)
{
	return ((struct task_struct___arm64 *)task)->thread.uw.tp_value;
}

/* An initializer with the second to fifth arguments of a function, at its entry. */
#define LATER_FUNCTION_ARGS(at) \
	{ \
		(at)->regs[1], (at)->regs[2], (at)->regs[3], (at)->regs[4] \
	}

enum {
	NATIVE_EXECVE = 221,
	NATIVE_EXECVEAT = 281,
	COMPAT_EXECVE = 11,
	COMPAT_EXECVEAT = 387,
};

/* 0 or 1. The division is a shift, from which the verifier knows the bounds of an index. */
static __always_inline __u32 call_abi(struct task_struct *task)
{
	return (user_regs(task)->pstate & PSTATE_AARCH32) / PSTATE_AARCH32;
}

/*
 * -1 in an interrupt or a fault, and after sigreturn. An exec keeps its number even where the new program has
 * the other ABI, in whose table that is another call. Only an exec clears both x8 and r7, one of which had
 * it.
 */
static __always_inline __s32 call_number(struct pt_regs *regs)
{
	__s32 number = regs->syscallno;

	if (number <= 0 || (regs->regs[7] | regs->regs[8] | regs->regs[30] | regs->orig_x0))
		return number;
	return regs_are_compat(regs) ? COMPAT_EXECVE : NATIVE_EXECVE;
}

/* At sys_exit. A 32-bit thread's error has only its 32 bits. */
static __always_inline long call_result(struct pt_regs *regs)
{
	long result = (long)regs->regs[0];

	return regs_are_compat(regs) && (__u32)result >= (__u32)-4095 ? (__s32)result : result;
}

/* The result takes the place of the first argument. One that is equal to it is mistaken for none. */
static __always_inline bool call_is_under_way(struct pt_regs *regs)
{
	return regs->syscallno >= 0 && regs->regs[0] == regs->orig_x0;
}

static __always_inline void call_read_args(__u64 *args, struct pt_regs *regs, __u32 abi)
{
	__u64 mask = ~0ULL >> (abi * 32);

	args[0] = regs->orig_x0 & mask;
	args[1] = regs->regs[1] & mask;
	args[2] = regs->regs[2] & mask;
	args[3] = regs->regs[3] & mask;
	args[4] = regs->regs[4] & mask;
	args[5] = regs->regs[5] & mask;
}

static __always_inline bool call_is_exec(struct task_struct *task, struct pt_regs *regs)
{
	__s32 number = call_number(regs);

	if (regs_are_compat(regs))
		return number == COMPAT_EXECVE || number == COMPAT_EXECVEAT;
	return number == NATIVE_EXECVE || number == NATIVE_EXECVEAT;
}
