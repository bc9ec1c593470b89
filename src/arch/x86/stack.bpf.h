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
/* The upper half of an address in Go's first arenas. */
#define GO_HEAP_HIGH 0xc0
/* Where glibc has the value of a thread's first key, counted from thread_identity(). */
#define THREAD_KEYS_AT 0x318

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

static __always_inline __u64 thread_identity(struct task_struct *task)
{
	return thread_pointer(task);
}

/* Whether `id`, as pthread_self() gives it, is that of the thread with this identity. */
static __always_inline bool thread_is(__u64 identity, __u64 id)
{
	return id == identity;
}
