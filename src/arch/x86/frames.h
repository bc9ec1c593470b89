/* What unwinding needs to know of x86-64. */
#pragma once

/* By DWARF's numbers, this many cover the general registers and the return address. */
#define ARCH_DWARF_REGISTERS 17
/* The size of struct pt_regs, as ptrace fixes it. */
#define ARCH_REGS_WORDS 21
/* For perf's sample_regs_user: the general registers and the instruction pointer. */
#define ARCH_PERF_REGS 0xff01ff

/* By DWARF's numbers: where HotSpot's interpreter keeps these while it has no frame for them. */
#define ARCH_HOTSPOT_RETURN 0
#define ARCH_HOTSPOT_SENDER_SP 3
#define ARCH_HOTSPOT_BYTECODE 13

/* How the name starts of the kernel's function by which a timer's interrupt enters. */
#define ARCH_TIMER_ENTRY "asm_sysvec_"
