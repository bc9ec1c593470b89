/* What unwinding needs to know of x86-64. */
#pragma once

/* By DWARF's numbers, this many cover the general registers and the return address. */
#define ARCH_DWARF_REGISTERS 17
/* The size of struct pt_regs, as ptrace fixes it. */
#define ARCH_REGS_WORDS 21
/* For perf's sample_regs_user: the general registers and the instruction pointer. */
#define ARCH_PERF_REGS 0xff01ff

/* By DWARF's numbers. A call pushes its return address, so the link register is one that no thread has. */
#define ARCH_DWARF_SP 7
#define ARCH_LINK_REGISTER ARCH_DWARF_REGISTERS
#define ARCH_HAS_LINK_REGISTER 0
/* The bits of a return address that may hold a signature, where addresses do not need them. */
#define ARCH_SIGNATURE_BITS 0ULL
/* How wide an address of user space is, unless the program asks for more. */
#define ARCH_ADDRESS_BITS 47
#define ARCH_INSTRUCTION_ALIGNMENT 1

/* Words below an interpreted frame's pointer, as in HotSpot's frame_x86.hpp. */
#define ARCH_HOTSPOT_MIRROR_SLOT 4
#define ARCH_HOTSPOT_BYTECODE_SLOT 8
/* By DWARF's numbers: where its interpreter keeps these while it has no frame for them. */
#define ARCH_HOTSPOT_RETURN 0
#define ARCH_HOTSPOT_SENDER_SP(version) 3
#define ARCH_HOTSPOT_BYTECODE 13

/* Where cgocallback's frame on the thread's own stack has the stack pointer of the callback before it. */
#define ARCH_GO_OUTER_SP_AT 0
/* Whether machine_undo_prologue() knows .NET's unwind codes. */
#define ARCH_UNWINDS_DOTNET 1
