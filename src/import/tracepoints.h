/* The formats of the tracepoints that a perf.data has recorded. */
#pragma once

#include "base/cursor.h"
#include "model/tracepoint.h"

/* From the file's tracing data, as far as that can be read. */
struct tracepoints *tracepoints_new(struct cursor data);
void tracepoints_free(struct tracepoints *tracepoints);
/* NULL if the file has no format with this id. */
struct tracepoint *tracepoints_find(const struct tracepoints *tracepoints, u64 id);
