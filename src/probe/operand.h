/* Where a value is at one x86-64 instruction, and the assembler's syntax for that in USDT notes. */
#pragma once

#include "base/base.h"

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

/* base + index * scale + offset is the value, or with `in_memory` its address. */
struct operand {
	bool readable; /* if not, only the type is known */
	bool in_memory;
	bool thread_local; /* the address counts from the thread pointer */
	bool high_byte;	   /* %ah and its kin */
	enum x86_register base, index;
	u8 scale;
	s64 offset;
	u8 size; /* in bytes */
	bool is_signed, is_float;
};

struct operand_place {
	u64 address; /* of the instruction, as linked */
	/* A symbol's address as linked or, if `thread_local`, its distance from the thread pointer. */
	bool (*find_symbol)(void *context, const char *name, bool thread_local, s64 *value);
	void *context;
};

/* Parses a note's "-4@%edi 8@16(%rbp)". Returns how many there are, of which `most` are stored. */
size_t operands_parse(const char *text, const struct operand_place *place, struct operand *operands,
		      size_t most);
