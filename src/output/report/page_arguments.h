/* The arguments of the page's events, packed in blocks so that the page unpacks only the one that it shows.
 */
#pragma once

#include "output/report/span_log.h"

/* Adds ArgumentsData of page/web/types.d.ts. If the texts need more than `room_sz`, the shortest spans lose
 * theirs. */
void page_add_arguments(struct buffer *out, const struct span_log *log, size_t room_sz);
