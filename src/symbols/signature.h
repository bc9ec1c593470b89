/* The types of a C or C++ function's arguments and result, where its file has DWARF. */
#pragma once

#include "symbols/binary.h"

#define SIGNATURE_ARGS_MAX 15

enum scalar_kind {
	SCALAR_UNKNOWN,
	SCALAR_VOID,
	SCALAR_SIGNED,
	SCALAR_UNSIGNED,
	SCALAR_POINTER,
	SCALAR_FLOAT,
};

struct scalar {
	enum scalar_kind kind;
	u8 size;
};

struct signature {
	/* Only those that are passed as integers, up to the first whose place is not certain. */
	struct scalar args[SIGNATURE_ARGS_MAX];
	u32 count;
	bool is_complete; /* there is no more */
	struct scalar result;
};

/* Zeroed where nothing is known. */
struct signature signature_find(struct binary *binary, u64 address);
