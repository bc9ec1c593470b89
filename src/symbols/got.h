/* The slots that the loader fills in with an address. Each function returns a slot's address, or 0. */
#pragma once

#include "symbols/image.h"

/*
 * Of a variable, by `name` or else by where the file defines it. A program may have a copy of a library's
 * variable, and then only that is in use.
 */
u64 got_slot_of_variable(const struct image *image, const char *name, u64 address);
/* Of what an IFUNC's resolver has picked. */
u64 got_slot_of_resolver(const struct image *image, u64 resolver);
