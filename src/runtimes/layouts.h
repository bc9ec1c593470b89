/*
 * Where each version keeps what the walkers read, on x86-64. tests/offline/test_layouts.py checks these
 * against the runtimes' own headers and debug information.
 */
#pragma once

#include "runtimes/common/records.h"

struct versioned_layout {
	unsigned major, minor;
	union walk_layout layout;
};

/* Each list ends with a row of zeros. */
extern const struct versioned_layout python_layouts[], perl_layouts[], php_layouts[], ruby_layouts[],
	go_layouts[];

static inline const union walk_layout *layout_find(const struct versioned_layout *rows, unsigned major,
						   unsigned minor)
{
	for (; rows->major; rows++)
		if (rows->major == major && rows->minor == minor)
			return &rows->layout;
	return (void *)0;
}
