/* Where a value is at one instruction. The functions are the processor's, in arch/. */
#pragma once

#include "base/base.h"

/* base + index * scale + offset is the value, or with `in_memory` its address. */
struct operand {
	bool readable; /* if not, only the type is known */
	bool in_memory;
	bool thread_local; /* the address counts from the thread pointer */
	u8 shift;	   /* of the value in its register, in bits */
	u8 base, index;	   /* registers, as arch/ numbers them; 0 for none */
	u8 scale;
	bool index_is_narrow, index_is_signed; /* only its low 32 bits count, extended so */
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

/*
 * Parses a note's "-4@%edi 8@16(%rbp)" or "-4@x0 8@[sp, 16]". Returns how many there are, of which `max` are
 * stored.
 */
size_t operands_parse(const char *text, const struct operand_place *place, struct operand *operands,
		      size_t max);

/* The register's word in the kernel's pt_regs. */
u8 operand_register_word(u8 number);
/* The register that DWARF has under this number, or 0 for one that a probe cannot read. */
u8 operand_register_from_dwarf(u64 number);
/* The register that holds the address of the site. */
u8 operand_site_register(void);
/* Whether a function sets it up, to reach its frame by. */
bool operand_is_frame_register(u8 number);
