/*
 * Where a running process has a file's code. To get huge pages, some programs put an anonymous copy in the
 * place of their own code, which /proc then shows without a file.
 */
#pragma once

#include "symbols/image.h"

struct copied_code {
	u64 start, end;
	u64 offset; /* of `start` in the file */
	const struct image *image;
	/* Of a part of the same file that is still mapped. */
	const char *path;
	u64 device, inode;
};

typedef void copied_code_fn(void *context, const struct copied_code *copy);

/* What to add to an address of the file to get that in the process. */
bool loaded_code_bias(s32 pid, const struct image *image, u64 *bias);
/* Whether the process has at `address` the file's bytes from `offset` on, but for breakpoints. */
bool loaded_code_is_copy(s32 pid, u64 address, const struct image *image, u64 offset);
void loaded_code_find_copies(s32 pid, copied_code_fn *found, void *context);
/* Whether `loaded` is `original` but for breakpoints. Both start where an instruction can. */
bool loaded_code_matches(const u8 *loaded, const u8 *original, size_t size);
