/* Source lines and inlined calls, from DWARF. */
#pragma once

#include <elfutils/libdw.h>

#include "base/base.h"

#define INLINED_DEPTH_MAX 64

/* Each string is NULL where it is not known, and lasts as long as the DWARF. */
struct source_place {
	const char *function;  /* perhaps mangled */
	const char *directory; /* that a relative `file` starts from */
	const char *file;
	u32 line;
};

/* `dwarf` stays the caller's. */
struct source_lines *source_lines_new(Dwarf *dwarf);
void source_lines_free(struct source_lines *lines);
/* The entry of the function, not inlined, that holds `address`. */
bool source_lines_function(struct source_lines *lines, u64 address, Dwarf_Die *function);
/* The innermost function first; all but the last are inlined. Returns how many, which may be 0. */
size_t source_lines_at(struct source_lines *lines, u64 address,
		       struct source_place places[INLINED_DEPTH_MAX]);
