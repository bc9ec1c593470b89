/* The kernel's functions, from a listing in the format of /proc/kallsyms. */
#pragma once

#include "base/error.h"

#define KALLSYMS_PATH "/proc/kallsyms"

struct kernel_symbol {
	const char *name;
	const char *module; /* in brackets; NULL for the kernel itself */
	u64 start, end;
};

/* It takes about a tenth of a second, so put it off until a name is needed. */
struct kallsyms *kallsyms_read(const char *path, struct error *err);
void kallsyms_free(struct kallsyms *kallsyms);
/* The function that holds `address`, or NULL. `kallsyms` may be NULL. */
const struct kernel_symbol *kallsyms_at(const struct kallsyms *kallsyms, u64 address);
/* The address of the kernel's only variable of that name, read afresh from `path`; 0 if there is no such. */
u64 kallsyms_find_variable(const char *path, const char *name);
/* Every function, sorted by address. */
const struct kernel_symbol *kallsyms_list(const struct kallsyms *kallsyms, size_t *count);
