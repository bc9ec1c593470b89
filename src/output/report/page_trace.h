/* All that the page's timeline, flame graphs and ranges are drawn from: TraceData of page/web/types.d.ts. */
#pragma once

#include "output/report/page_events.h"

/* Adds one JSON object. */
void page_add_trace(struct buffer *out, const struct page_events *events);
