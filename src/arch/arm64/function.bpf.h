/* How a function's call and return look on arm64, to a probe. */
#pragma once

#include "arch/arm64/registers.bpf.h"

/* The word of pt_regs that holds a function's result. */
#define RESULT_WORD 0
/* Whether thread_pointer() is stale after an exec, until the thread has been switched out. */
#define THREAD_POINTER_LAGS 1

/* In a kretprobe. A return leaves the stack pointer alone. */
static __always_inline __u64 sp_before_return(__u64 sp)
{
	return sp;
}

/*
 * At the entry or a return of a function in user space: enough of the address that it returns to, to tell
 * callers apart. The upper bits may hold a signature at one and not at the other.
 */
static __always_inline void regs_read_caller(__u64 *caller, struct pt_regs *regs, __u64 sp)
{
	*caller = (__u32)regs->regs[30];
}

/* At a function's entry: its return address if that is in a register, or else 0. */
static __always_inline __u64 regs_link(struct pt_regs *regs)
{
	return regs->regs[30];
}

/* After a trap by a breakpoint: its address. */
static __always_inline __u64 regs_breakpoint(struct pt_regs *regs)
{
	return regs_ip(regs);
}

/* What decides a conditional jump, as a number under 32: V, C, Z and N, from the lowest bit. */
static __always_inline __u32 regs_condition(struct pt_regs *regs)
{
	return (regs->pstate >> 28) & 15;
}
