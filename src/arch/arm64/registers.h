/* The numbers of the registers in a struct operand. */
#pragma once

/* In the order of their encoding, of DWARF's numbers and of pt_regs, from ARM64_X0. */
enum arm64_register {
	ARM64_NONE,
	ARM64_X0,
	ARM64_FP = ARM64_X0 + 29,
	ARM64_LR,
	ARM64_SP,
	ARM64_PC, /* the address of the instruction itself */
};
