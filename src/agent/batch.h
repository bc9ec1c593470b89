/* Gathers CPU samples, waits and losses, and encodes them as one ExportProfilesServiceRequest. */
#pragma once

#include "model/origins.h"
#include "model/sink.h"

struct batch;

/* `host` holds the attributes that every resource has. All three must outlive the batch. */
struct batch *batch_new(const struct trace_info *info, const struct buffer *host, struct origins *origins);
void batch_free(struct batch *batch);

/* Passes over an event that belongs in no profile. */
void batch_add(struct batch *batch, const struct event *event);
size_t batch_sample_count(const struct batch *batch);
/* No less than what batch_write() adds. */
size_t batch_size(const struct batch *batch);
/* Empties the batch. The profiles cover these times on the trace's clock, and any of a sample beyond them. */
void batch_write(struct batch *batch, u64 from_ns, u64 to_ns, struct buffer *out);
