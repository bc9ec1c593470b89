/* From 3.13 on, _PyRuntime starts with a table of the offsets that a debugger needs. */
#pragma once

#include "runtimes/python/layout.h"
#include "symbols/image.h"

/* The version as in Py_Version, or 0 if there is no table at that address. */
u32 python_offsets_version(const struct image *image, u64 address);
/* False if the table is not understood. */
bool python_offsets_read(const struct image *image, u64 address, struct python_layout *layout);
