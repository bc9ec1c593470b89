/* Tracepoints' names and formats, from tracefs whether or not that is mounted. */
#pragma once

#include "model/selector.h"
#include "model/tracepoint.h"

/* It then owns the tracepoint. */
typedef void tracepoint_fn(void *context, struct tracepoint *tracepoint);

/* Finds every tracepoint that `selection` wants. */
int tracefs_find(struct selection *selection, tracepoint_fn *found, void *context, struct error *err);
