/* Tracepoints' names and formats, from tracefs, and the files of debugfs. Neither need be mounted. */
#pragma once

#include "model/selector.h"
#include "model/tracepoint.h"

/* It then owns the tracepoint. */
typedef void tracepoint_fn(void *context, struct tracepoint *tracepoint);

/* Finds every tracepoint that `selection` wants. */
int tracefs_find(struct selection *selection, tracepoint_fn *found, void *context, struct error *err);
/* `tracepoint` is SUBSYSTEM/NAME. On failure errno is set too. */
int tracefs_read_id(const char *tracepoint, u64 *id, struct error *err);
int debugfs_read(const char *path, struct buffer *out, struct error *err);
