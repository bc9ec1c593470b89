/* How a task, an interrupt and a syscall look on x86-64, to the kernel side. */
#pragma once

#include "bpf/kernel.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct pt_regs {
	unsigned long r15, r14, r10, r9, r8, ax, bx, cx, dx, si, di, bp, sp, ip, flags, orig_ax;
};

struct task_struct___x86 {
	void *stack;
	struct {
		unsigned long fsbase, gsbase;
	} thread;
};

#pragma clang attribute pop

/* In the error code of the page fault tracepoints. */
#define FAULT_PRESENT 1
#define FAULT_WRITE 2
#define FAULT_FETCH 16

/* No other CPU sees the store out of order with others. x86 keeps them so, and only clang must be told. */
static __always_inline void store_release(__u32 *place, __u32 value)
{
	barrier();
	*(volatile __u32 *)place = value;
	barrier();
}

/* Loads before it are done before those behind it. */
static __always_inline void order_loads(void)
{
	barrier();
}

static __always_inline struct pt_regs *user_regs(struct task_struct *task)
{
	return (struct pt_regs *)bpf_task_pt_regs(task);
}

static __always_inline __u64 regs_sp(struct pt_regs *regs)
{
	return regs->sp;
}

static __always_inline __u64 regs_ip(struct pt_regs *regs)
{
	return regs->ip;
}

static __always_inline __u64 regs_goroutine(struct pt_regs *regs)
{
	return regs->r14;
}

/* The base of thread-local variables, and what pthread_self() gives. */
static __always_inline __u64 thread_pointer(struct task_struct *task)
{
	return ((struct task_struct___x86 *)task)->thread.fsbase;
}

/* An initializer with the second to fifth arguments of a function, at its entry. */
#define LATER_FUNCTION_ARGS(regs) \
	{ \
		(regs)->si, (regs)->dx, (regs)->cx, (regs)->r8 \
	}

/* Set for the length of a call that came by int 0x80 or from 32-bit code. */
#define TS_COMPAT 2

/* 0 or 1. The division is a shift, from which the verifier knows the bounds of an index. */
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

static __always_inline bool call_is_exec(struct task_struct *task, struct pt_regs *regs)
{
	enum {
		EXECVE = 59,
		EXECVEAT = 322,
		COMPAT_EXECVE = 11,
		COMPAT_EXECVEAT = 358
	};
	__s32 number = call_number(regs);

	if (call_abi(task))
		return number == COMPAT_EXECVE || number == COMPAT_EXECVEAT;
	return number == EXECVE || number == EXECVEAT;
}

/* For these the next function says yes also where they came from the kernel. */
#define VECTOR_KEEPS_STACK(vector) ((vector) == VECTOR_reschedule)

/*
 * The interrupted registers are out of reach. But x86 moves to the interrupt stack unless it came from user
 * code, and a program's arguments, `ctx`, lie on the stack.
 */
static __always_inline bool interrupt_came_from_user(struct task_struct *task, void *ctx)
{
	struct pt_regs *user = user_regs(task);
	__u64 bottom = (__u64)BPF_CORE_READ((struct task_struct___x86 *)task, stack);
	__u64 top = as_number((__u64)user), here = as_number((__u64)ctx);

	return !(task->flags & (PF_KTHREAD | PF_IO_WORKER)) && here >= bottom && here < top &&
	       call_number(user) < 0;
}
