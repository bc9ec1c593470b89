/* Where a thread's stack and its runtime's state are on arm64, to the kernel side. */
#pragma once

#include "arch/arm64/registers.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

/* Linux 7 has moved it. */
struct task_struct___futex {
	void *robust_list;
	struct {
		void *robust_list;
	} futex;
};

#pragma clang attribute pop

/* A function may use this much below the stack pointer. Only Go's do. */
#define RED_ZONE_SZ 8
/* Where a ucontext_t has the stack of sigaltstack, and the interrupted stack pointer. */
#define UCONTEXT_STACK_AT 16
#define UCONTEXT_SP_AT 432
/* Where Go keeps the goroutine, counted from the thread pointer. */
#define GOROUTINE_TLS_AT 16
/* The upper half of an address in Go's first arenas. */
#define GO_HEAP_HIGH 0x40
/* Where glibc has the value of a thread's first key, counted from thread_identity(). */
#define THREAD_KEYS_AT 0x38
/* No libc's structure for a thread is larger, and no two lie closer together. */
#define THREAD_DESCRIPTOR_SZ_MAX 4096

static __always_inline void pinned_registers_read(struct pinned_registers *pinned, struct pt_regs *regs)
{
	pinned->pc = regs->pc;
	pinned->sp = regs->sp;
	pinned->fp = regs->regs[29];
	pinned->goroutine = regs_goroutine(regs);
	pinned->php_frame = regs->regs[27];
	pinned->php_op = regs->regs[28];
}

/* libc's structure for the thread lies just below. */
static __always_inline __u64 thread_descriptor(struct task_struct *task)
{
	return thread_pointer(task);
}

/*
 * An address in libc's structure for the thread, or at its end. The thread pointer may be stale, and the size
 * of that structure differs between releases. But glibc tells the kernel of a list in it as a thread starts.
 */
static __always_inline __u64 thread_identity(struct task_struct *task)
{
	struct task_struct___futex *owner = (void *)task;
	void *list = NULL;

	if (bpf_core_field_exists(owner->robust_list))
		list = BPF_CORE_READ(owner, robust_list);
	else if (bpf_core_field_exists(owner->futex.robust_list))
		list = BPF_CORE_READ(owner, futex.robust_list);
	return (__u64)list ?: thread_pointer(task);
}

/* Whether `id`, as pthread_self() gives it, is that of the thread with this identity. */
static __always_inline bool thread_is(__u64 identity, __u64 id)
{
	return id && identity - id <= THREAD_DESCRIPTOR_SZ_MAX;
}
