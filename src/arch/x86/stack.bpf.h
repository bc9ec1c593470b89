/* Where a thread's stack and its runtime's state are on x86-64, to the kernel side. */
#pragma once

#include "arch/x86/registers.bpf.h"

/* A function may use this much below the stack pointer. */
#define RED_ZONE_SZ 128
/* Where a ucontext_t has the stack of sigaltstack, and the interrupted stack pointer. */
#define UCONTEXT_STACK_AT 16
#define UCONTEXT_SP_AT 160
/* Where Go keeps the goroutine, counted from the thread pointer. */
#define GOROUTINE_TLS_AT (-8)

/* What some runtimes keep in registers for as long as their own code runs. */
struct pinned_registers {
	__u64 pc, sp, fp;
	__u64 goroutine, php_frame, php_op;
};

static __always_inline void pinned_registers_read(struct pinned_registers *pinned, struct pt_regs *regs)
{
	pinned->pc = regs->ip;
	pinned->sp = regs->sp;
	pinned->fp = regs->bp;
	pinned->goroutine = regs_goroutine(regs);
	pinned->php_frame = regs->r14;
	pinned->php_op = regs->r15;
}

/* libc's structure for the thread, in either ABI. */
static __always_inline __u64 thread_descriptor(struct task_struct *task)
{
	return thread_pointer(task) ?: ((struct task_struct___x86 *)task)->thread.gsbase;
}
