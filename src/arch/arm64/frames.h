/* What unwinding needs to know of arm64. */
#pragma once

/* By DWARF's numbers: x0 to x30, the stack pointer and the program counter. */
#define ARCH_DWARF_REGISTERS 33
/* The start of struct pt_regs, as ptrace fixes it: those, and PSTATE. */
#define ARCH_REGS_WORDS 34
/* For perf's sample_regs_user. */
#define ARCH_PERF_REGS 0x1ffffffffULL

/* By DWARF's numbers. A call leaves its return address in the link register. */
#define ARCH_DWARF_FP 29
#define ARCH_LINK_REGISTER 30
#define ARCH_DWARF_SP 31
#define ARCH_DWARF_PC 32
#define ARCH_HAS_LINK_REGISTER 1
/* The bits of a return address that may hold a signature, where addresses do not need them. */
#define ARCH_SIGNATURE_BITS 0x007ffff000000000ULL
/* How wide an address of user space is, unless the program asks for more. */
#define ARCH_ADDRESS_BITS 48
#define ARCH_INSTRUCTION_ALIGNMENT 4

/* Words below an interpreted frame's pointer, as in HotSpot's frame_aarch64.hpp. */
#define ARCH_HOTSPOT_MIRROR_SLOT 6
#define ARCH_HOTSPOT_BYTECODE_SLOT 9
/* By DWARF's numbers: where its interpreter keeps these while it has no frame for them. */
#define ARCH_HOTSPOT_RETURN ARCH_LINK_REGISTER
#define ARCH_HOTSPOT_SENDER_SP(version) ((version) < 20 ? 13 : 19)
#define ARCH_HOTSPOT_BYTECODE 22

/* Where cgocallback's frame on the thread's own stack has the stack pointer of the callback before it. */
#define ARCH_GO_OUTER_SP_AT 16
/* Whether machine_undo_prologue() knows .NET's unwind codes. */
#define ARCH_UNWINDS_DOTNET 0
