/* The arguments of the page's events, in blocks so that the page unpacks only the one that it shows. */
#pragma once

#include "output/report/span_log.h"

/* Adds ArgumentsData of page/web/types.d.ts. Past `room_sz`, the shortest spans lose their texts. */
void page_add_arguments(struct buffer *out, const struct span_log *log, size_t room_sz);
