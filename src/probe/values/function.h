/* What DWARF says of one function or inlined call: its parameters, and where its prologue ends. */
#pragma once

#include "probe/convention.h"
#include "probe/values/location.h"

#define PARAMETERS_MAX 64

struct parameter {
	struct die die; /* of this instance, or of its origin if the instance leaves it out */
	int arg;	/* its N in argN, or -1 */
};

/* What the register for a result holds. */
enum result_kind {
	RESULT_RAW, /* something of no known type, or a structure's first word or its address */
	RESULT_TYPED,
	RESULT_UNREADABLE,
};

struct signature {
	struct parameter parameters[PARAMETERS_MAX];
	u32 count;
	u32 arg_count;	  /* of those passed as integers, up to the first whose place is not certain */
	bool is_complete; /* there is no more */
	bool is_typed;	  /* it is of C or C++, and it is known which argument is its first parameter */
	enum result_kind result;
};

void signature_read(struct signature *signature, struct debuginfo *info, const struct die *function);
/* NULL if there is none. */
const struct parameter *signature_arg(const struct signature *signature, int arg);
/*
 * Whether a function's arguments are not where the processor's usual convention has them. `frame` is at its
 * entry.
 */
bool signature_is_unusual(const struct signature *signature, const struct probed_frame *frame);

/* The first address at which its frame is ready. It is the entry if that is not known. */
u64 function_prologue_end(const struct die *function, u64 entry);
/* Whether it keeps each parameter in its frame, and no variable anywhere else. */
bool function_is_unoptimized(const struct die *function);
