/*
 * Takes hold of the files of changes, as mapping_change_locate() does but several times faster where the same
 * few are mapped again and again. Their changes borrow one descriptor, however many wait to be applied.
 *
 * A small file that has just been written is likely to be deleted as soon as it has run, and its disk to be
 * unmounted. It is copied into memory, so that nothing of it is held.
 */
#pragma once

#include "unwind/mapping_change.h"

/* Starts out zeroed. */
struct file_locator {
	ARRAY(struct kept_file *) kept;
	struct map by_key; /* those of them that may be lent again */
	u64 copied_sz;	   /* of the copies in use: it adds to this, and its owner brings it down */
};

void file_locator_locate(struct file_locator *locator, struct mapping_change *change);
/* Lets go of the files that nobody borrows, unless they have been asked for since the last call. */
void file_locator_trim(struct file_locator *locator);
/* No change that it has located may be applied afterwards. */
void file_locator_free(struct file_locator *locator);
