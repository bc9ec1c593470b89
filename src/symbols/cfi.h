/* Call frame information: for each address, how to find the caller's registers. libdw reads it. */
#pragma once

#include <elfutils/libdw.h>

#include "arch/arch.h"
#include "base/arena.h"
#include "symbols/image.h"

/* Registers have DWARF's numbers, below ARCH_DWARF_REGISTERS. */
enum recovery_kind {
	RECOVER_AT_OFFSET, /* saved at the frame's address plus `offset` */
	RECOVER_AT,	   /* saved where the expression says */
	RECOVER_VALUE,	   /* the expression gives the value */
};

struct recovery {
	u8 number; /* of the register */
	u8 kind;
	u16 op_count;
	s32 offset;
	const Dwarf_Op *ops;
};

static inline struct recovery recovery_at(u8 number, s32 offset)
{
	return (struct recovery){ .number = number, .kind = RECOVER_AT_OFFSET, .offset = offset };
}

struct unwind_rule {
	/* The frame's address: an expression if it has one, or else register `number` plus `offset`. */
	struct recovery frame;
	u8 return_register;
	bool is_root;	     /* there is no caller */
	bool is_signal;	     /* the caller was interrupted, so its address is no return address */
	bool switches_stack; /* a Go function that sets the stack pointer: the rule holds only before that */
	bool saves_below_sp;
	u8 count;
	struct recovery saved[]; /* the other registers keep their values */
};

/* From .eh_frame. NULL if there is none. */
struct cfi *cfi_new(const struct image *image);
/* From .debug_frame. */
struct cfi *cfi_from_dwarf(const struct image *image);
void cfi_free(struct cfi *cfi);
/* NULL if none covers `address`. It is slow: keep the answer. `cfi` may be NULL. */
const struct unwind_rule *cfi_rule(struct cfi *cfi, u64 address, struct arena *arena);
/* The bounds of the function that holds `address`, even in stripped code. `cfi` may be NULL. */
bool cfi_function(struct cfi *cfi, u64 address, u64 *start, u64 *end);
