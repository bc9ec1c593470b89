/* The numbers of the registers in a struct operand. */
#pragma once

/* In the order of their encoding, from X86_AX. */
enum x86_register {
	X86_NONE,
	X86_AX,
	X86_CX,
	X86_DX,
	X86_BX,
	X86_SP,
	X86_BP,
	X86_SI,
	X86_DI,
	X86_R8,
	X86_R9,
	X86_R10,
	X86_R11,
	X86_R12,
	X86_R13,
	X86_R14,
	X86_R15,
	X86_IP, /* the address of the instruction itself */
	X86_REGISTER_COUNT
};
