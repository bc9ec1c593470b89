/* arm64, with 32-bit Arm's EABI as its compat ABI. */
#pragma once

#include "arch/arm64/frames.h"

#define ARCH_NAME "arm64"
#define ARCH_ELF_MACHINE EM_AARCH64
#define ARCH_COMPAT_ABI "arm"
/* A part of the name that uname gives to the processor. */
#define ARCH_UNAME_PART "aarch64"
/* What is aligned to this, and no larger, lies in one page. The real size is getpagesize()'s. */
#define ARCH_PAGE_SZ_MIN 4096

/* PSTATE's place among the words of struct pt_regs. */
#define WORD_PSTATE 33
/* In PSTATE: the code is 32-bit Arm's. */
#define PSTATE_AARCH32 0x10
/* How ptrace and seccomp name the native ABI. */
#define ARCH_AUDIT AUDIT_ARCH_AARCH64
/* Which of clone's arguments these are, in the native ABI. */
#define ARCH_CLONE_TLS_ARG 3
#define ARCH_CLONE_CHILD_TID_ARG 4
/* At rt_sigreturn, the mask that it restores lies this far above the stack pointer. */
#define ARCH_SIGNAL_MASK_AT 168
/* Whether the compat ABI's structures are those of syscall/rows, which has i386's. */
#define ARCH_DECODES_COMPAT_STRUCTURES false
/* A 64-bit argument of that ABI starts at a multiple of this many registers. */
#define ARCH_COMPAT_PAIR_ALIGNMENT 2
/* How many integer arguments a C function takes in registers. */
#define ARCH_ARG_REGISTERS 8

/* The instruction that a uprobe puts into the code: brk #5. */
#define ARCH_BREAKPOINT 0xd42000a0
#define ARCH_BREAKPOINT_SZ 4

/* Where the loader finds libraries, and the flags of their entries in its cache. */
#define ARCH_LIBRARY_PATH "/lib/aarch64-linux-gnu:/usr/lib/aarch64-linux-gnu:/lib64:/usr/lib64:/lib:/usr/lib"
#define ARCH_LOADER_CACHE_FLAGS 0xa03

/* The kernel has no tracepoint for a page fault, but counts each as a software event of perf's. */
#define ARCH_TRACES_FAULTS 0
/* A function of the kernel's that is on the stack during each page fault. */
#define ARCH_FAULT_ENTRY "do_mem_abort"
/* What other processors have and this one lacks, with the reason, for ktape doctor. */
#define FOR_EACH_ABSENCE(X) \
	X("irq:vector", "on arm64 the timer and other CPUs interrupt by irq:handler") \
	X("present of memory:fault", "arm64's kernel does not tell it") \
	X("structures in the calls of 32-bit Arm programs", "they are shown as addresses") \
	X("stacks of 32-bit Arm programs", "they are cut after one frame") \
	X(".NET's frames", "on arm64 they come only from its perf map; set DOTNET_PerfMapEnabled=1")

/* The timer and other CPUs interrupt through ordinary handlers. */
#define ARCH_HAS_VECTORS 0
#define FOR_EACH_WAKING_VECTOR(X)
/* The kernel's functions by which an interrupt enters, with where it then came from. */
#define FOR_EACH_INTERRUPT_ENTRY(X) X(el0t_64_irq, USER) X(el0t_32_irq, USER) X(el1h_64_irq, KERNEL)
