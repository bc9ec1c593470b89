/* x86-64, with i386 as its compat ABI. */
#pragma once

#define ARCH_NAME "x86-64"
#define ARCH_ELF_MACHINE EM_X86_64
#define ARCH_COMPAT_ABI "i386"
/* A part of each name that uname gives to the processor, in either ABI. */
#define ARCH_UNAME_PART "86"
/* What is aligned to this, and no larger, lies in one page. The real size is getpagesize()'s. */
#define ARCH_PAGE_SZ_MIN 4096

/* By DWARF's numbers, this many cover the general registers and the return address. */
#define ARCH_DWARF_REGISTERS 17
/* The size of struct pt_regs, as ptrace fixes it. */
#define ARCH_REGS_WORDS 21
/* PTRACE_GETREGS gives those words and this many more. */
#define ARCH_PTRACE_EXTRA_WORDS 6
/* Members of its struct user_regs_struct, and how ptrace and seccomp name the native ABI. */
#define ARCH_CALL_NUMBER_REGISTER orig_rax
#define ARCH_RESULT_REGISTER rax
#define ARCH_AUDIT AUDIT_ARCH_X86_64
/* For perf's sample_regs_user: the general registers and the instruction pointer. */
#define ARCH_PERF_REGS 0xff01ff
/* How many integer arguments a C function takes in registers. */
#define ARCH_ARG_REGISTERS 6

/* By the same numbers: where HotSpot's interpreter keeps these while it has no frame for them. */
#define ARCH_HOTSPOT_RETURN 0
#define ARCH_HOTSPOT_SENDER_SP 3
#define ARCH_HOTSPOT_BYTECODE 13
/* The instruction that a uprobe puts into the code, which a trap leaves the processor just behind. */
#define ARCH_BREAKPOINT 0xcc
#define ARCH_BREAKPOINT_SZ 1

/* Where the loader finds libraries, and the flags of their entries in its cache. */
#define ARCH_LIBRARY_PATH "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib64:/usr/lib64:/lib:/usr/lib"
#define ARCH_LOADER_CACHE_FLAGS 0x303

/* How the name starts of the kernel's function by which a timer's interrupt enters. */
#define ARCH_TIMER_ENTRY "asm_sysvec_"

/* The processor's own interrupts. Each has a pair of tracepoints, if the kernel was built with the feature.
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
