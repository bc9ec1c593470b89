/*
 * Where a version of a runtime keeps what its walker reads, in a 64-bit build for a processor. Each member of
 * a layout is an offset in the structure that its first word names, or a size. tests/offline/test_layouts.py
 * checks them against the runtimes' own headers and debug information.
 */
#pragma once

#include "runtimes/common/records.h"

/* Lists of these end with a row of zeros. */
struct versioned_layout {
	unsigned major, minor;
	unsigned machine; /* as in ELF */
	const void *offsets;
	unsigned size;
};

#define LAYOUT(type, ...) .offsets = &(const struct type){ __VA_ARGS__ }, .size = sizeof(struct type)

#ifndef __bpf__
#include <elf.h>

#include "arch/arch.h"

static inline const struct versioned_layout *layout_find(const struct versioned_layout *rows, unsigned major,
							 unsigned minor)
{
	for (; rows->major; rows++)
		if (rows->major == major && rows->minor == minor && rows->machine == ARCH_ELF_MACHINE)
			return rows;
	return (void *)0;
}
#endif
