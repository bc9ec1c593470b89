/* Thread-local variables, by their symbols. */
#pragma once

#include "symbols/image.h"

/* False if there is none of that name, or several. Its value is its offset in the file's block. */
bool thread_locals_find(const struct image *image, const char *name, GElf_Sym *found);
