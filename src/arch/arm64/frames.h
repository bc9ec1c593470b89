/* What unwinding needs to know of arm64. */
#pragma once

/* By DWARF's numbers: x0 to x30, the stack pointer and the program counter. */
#define ARCH_DWARF_REGISTERS 33
/* The start of struct pt_regs, as ptrace fixes it: those, and PSTATE. */
#define ARCH_REGS_WORDS 34
/* For perf's sample_regs_user. */
#define ARCH_PERF_REGS 0x1ffffffffULL

/* By DWARF's numbers: where HotSpot's interpreter keeps these while it has no frame for them. */
#define ARCH_HOTSPOT_RETURN 30
#define ARCH_HOTSPOT_SENDER_SP 13
#define ARCH_HOTSPOT_BYTECODE 22

/* How the name starts of the kernel's function by which a timer's interrupt enters. */
#define ARCH_TIMER_ENTRY "el1h_64_irq"
