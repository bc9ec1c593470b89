/* How a syscall, and a call within the kernel, look on x86-64. */
#pragma once

#include "bpf/kernel.bpf.h"

struct pt_regs {
	unsigned long r10, r9, r8, ax, bx, cx, dx, si, di, bp, sp, ip, orig_ax;
} __attribute__((preserve_access_index));

/* An initializer with the second to fifth arguments of a function, at its entry. */
#define LATER_FUNCTION_ARGS(regs) \
	{ \
		(regs)->si, (regs)->dx, (regs)->cx, (regs)->r8 \
	}

/* Set for the length of a call that came by int 0x80 or from 32-bit code. */
#define TS_COMPAT 2

static __always_inline __u32 call_abi(struct task_struct *task)
{
	return (task->thread_info.status & TS_COMPAT) / TS_COMPAT;
}

/* -1 in an interrupt or a fault, and after sigreturn. */
static __always_inline __s32 call_number(struct pt_regs *regs)
{
	return (__s32)regs->orig_ax;
}

/* At sys_exit. */
static __always_inline long call_result(struct pt_regs *regs)
{
	return (long)regs->ax;
}

/* The kernel keeps -ENOSYS there until the call has a result. */
static __always_inline bool call_is_under_way(struct pt_regs *regs)
{
	return call_number(regs) >= 0 && (long)regs->ax == -38;
}

static __always_inline void call_read_args(__u64 *args, struct pt_regs *regs, __u32 abi)
{
	if (abi) {
		args[0] = (__u32)regs->bx;
		args[1] = (__u32)regs->cx;
		args[2] = (__u32)regs->dx;
		args[3] = (__u32)regs->si;
		args[4] = (__u32)regs->di;
		args[5] = (__u32)regs->bp;
		/* The verifier refuses the loads that the compiler would make by merging both branches. */
		asm volatile("" ::: "memory");
	} else {
		args[0] = regs->di;
		args[1] = regs->si;
		args[2] = regs->dx;
		args[3] = regs->r10;
		args[4] = regs->r8;
		args[5] = regs->r9;
	}
}
