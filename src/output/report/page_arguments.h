/* The arguments of the page's events, packed in blocks so that the page unpacks only the one that it shows.
 */
#pragma once

#include "output/report/span_log.h"

/*
 * Adds ArgumentsData of page/web/types.d.ts, in at most about `room_sz` bytes: if that is too little, the
 * shortest spans lose their arguments. Renumbers each span's `text` to its place there.
 */
void page_add_arguments(struct buffer *out, struct span_log *log, size_t room_sz);
