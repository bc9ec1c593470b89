/* x86-64, with i386 as its compat ABI. */
#pragma once

#include "arch/x86/frames.h"

#define ARCH_NAME "x86-64"
#define ARCH_ELF_MACHINE EM_X86_64
#define ARCH_COMPAT_ABI "i386"
/* A part of each name that uname gives to the processor, in either ABI. */
#define ARCH_UNAME_PART "86"
/* What is aligned to this, and no larger, lies in one page. The real size is getpagesize()'s. */
#define ARCH_PAGE_SZ_MIN 4096

/* How ptrace and seccomp name the native ABI. */
#define ARCH_AUDIT AUDIT_ARCH_X86_64
/* Which of clone's arguments these are, in the native ABI. */
#define ARCH_CLONE_TLS_ARG 4
#define ARCH_CLONE_CHILD_TID_ARG 3
/* At rt_sigreturn, the mask that it restores lies this far above the stack pointer. */
#define ARCH_SIGNAL_MASK_AT 296
/* Whether the compat ABI's structures are those of syscall/rows, which has i386's. */
#define ARCH_DECODES_COMPAT_STRUCTURES true
/* A 64-bit argument of that ABI starts at a multiple of this many registers. */
#define ARCH_COMPAT_PAIR_ALIGNMENT 1
/* How many integer arguments a C function takes in registers. */
#define ARCH_ARG_REGISTERS 6

/* The instruction that a uprobe puts into the code, which a trap leaves the processor just behind. */
#define ARCH_BREAKPOINT 0xcc
#define ARCH_BREAKPOINT_SZ 1

/* Where the loader finds libraries, and the flags of their entries in its cache. */
#define ARCH_LIBRARY_PATH "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib64:/usr/lib64:/lib:/usr/lib"
#define ARCH_LOADER_CACHE_FLAGS 0x303

/* The kernel has the tracepoints page_fault_user and page_fault_kernel. */
#define ARCH_TRACES_FAULTS 1
/* A function of the kernel's that is on the stack during each page fault. */
#define ARCH_FAULT_ENTRY "exc_page_fault"
/* What other processors have and this one lacks, with the reason, for ktape doctor. */
#define FOR_EACH_ABSENCE(X)

#define ARCH_HAS_VECTORS 1
/*
 * The processor's own interrupts. Each has a pair of tracepoints, if the kernel was built with the feature.
 */
/* clang-format off */
#define FOR_EACH_VECTOR(X) \
	X(local_timer) X(reschedule) X(call_function) X(call_function_single) X(irq_work) X(x86_platform_ipi) \
	X(thermal_apic) X(threshold_apic) X(deferred_error_apic) X(spurious_apic) X(error_apic)
/* Those that can wake a task, with the enum cpu_context that they stand for. */
#define FOR_EACH_WAKING_VECTOR(X) \
	X(local_timer, CONTEXT_TIMER) X(irq_work, CONTEXT_IRQ) X(call_function, CONTEXT_IRQ) X(call_function_single, CONTEXT_IRQ)
/* clang-format on */

#ifndef __bpf__
/* The TSC, once all earlier instructions are done. */
static inline unsigned long long arch_read_counter(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}
#endif
