/* Where functions have their integer arguments, at their first instruction, and their result. See arch/. */
#pragma once

#include "arch/arch.h"
#include "probe/operand.h"
#include "symbols/image.h"

#define CONVENTION_ARGS_MAX 32
#define CONVENTION_FLOAT_REGISTERS 8
/* No larger structure is returned in the general registers. */
#define CONVENTION_RESULT_SZ_MAX 16

struct convention {
	u8 sp_register;
	u8 entry_sp_sz; /* how far that is below the canonical frame address, at the first instruction */
	/* The address for a result that is returned in memory is the first argument, and is returned too. */
	bool passes_result_address;
	const char *first_register, *narrow_register; /* for messages */
	const char *vdso_prefix;		      /* of the names of its functions */
};

extern const struct convention convention;

struct operand convention_arg(u32 index, bool in_go);
struct operand convention_result(void);
/*
 * How far from the thread pointer a program's own thread-local variables start. False for a library, whose
 * place is up to the loader.
 */
bool convention_thread_locals(const struct image *image, s64 *start);
