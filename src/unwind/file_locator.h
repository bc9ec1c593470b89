/*
 * Takes hold of the files of changes, as change_locate() does but several times faster where the same few are
 * mapped again and again.
 *
 * A small file that has just been written is likely to be deleted as soon as it has run, and its disk to be
 * unmounted. It is copied into memory, so that nothing of it is held.
 */
#pragma once

#include "unwind/mapping_change.h"

/* Starts out zeroed. */
struct locator {
	struct map recent, older; /* the files that were used since the last trim, and only before it */
	u64 copied_sz;		  /* of the copies in use: it adds to this, and its owner brings it down */
};

void locator_locate(struct locator *locator, struct change *change);
/* Lets go of the files that have not been used since before the last call. */
void locator_trim(struct locator *locator);
void locator_free(struct locator *locator);
