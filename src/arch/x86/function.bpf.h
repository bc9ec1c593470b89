/* How a function's call and return look on x86-64, to a probe. */
#pragma once

#include "arch/x86/registers.bpf.h"

/* The word of pt_regs that holds a function's result. */
#define RESULT_WORD 10
/* Whether thread_pointer() is stale after an exec, until the thread has been switched out. */
#define THREAD_POINTER_LAGS 0

/* In a kretprobe, which runs once the return address has been popped. */
static __always_inline __u64 sp_before_return(__u64 sp)
{
	return sp - sizeof(long);
}

/* At the entry or a return of a function in user space: the address that it returns to. */
static __always_inline void regs_read_caller(__u64 *caller, struct pt_regs *regs, __u64 sp)
{
	bpf_probe_read_user(caller, sizeof(*caller), (void *)sp);
}

/* At a function's entry: its return address if that is in a register, or else 0. */
static __always_inline __u64 regs_link(struct pt_regs *regs)
{
	return 0;
}

/* After a trap by a breakpoint: its address. */
static __always_inline __u64 regs_breakpoint(struct pt_regs *regs)
{
	return regs_ip(regs) - ARCH_BREAKPOINT_SZ;
}

/* What decides a conditional jump, as a number under 32: CF, PF, ZF, SF and OF, from the lowest bit. */
static __always_inline __u32 regs_condition(struct pt_regs *regs)
{
	__u64 flags = regs->flags;
	__u32 carry = flags & 1, parity = (flags >> 2) & 1, zero_and_sign = (flags >> 6) & 3;
	__u32 overflow = (flags >> 11) & 1;

	return carry | (parity << 1) | (zero_and_sign << 2) | (overflow << 4);
}
