/* Source lines and inlined calls, from DWARF. */
#pragma once

#include "base/base.h"

#define INLINED_DEPTH_MAX 64

struct debuginfo;

/* Each string is NULL where it is not known, and lasts as long as the DWARF while no one searches that. */
struct source_place {
	const char *function;  /* perhaps mangled */
	const char *directory; /* that a relative `file` starts from */
	const char *file;
	u32 line;
};

/* The innermost function first; all but the last are inlined. Returns how many, which may be 0. */
size_t source_lines_at(struct debuginfo *info, u64 address, struct source_place places[INLINED_DEPTH_MAX]);
