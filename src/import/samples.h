/* Samples, as cpu:sample, tp:SUBSYSTEM:NAME, the group sched, or perf:NAME. */
#pragma once

#include "import/importer.h"

/* It sets the trace's sample_hz. */
struct samples *samples_new(struct importer *importer);
void samples_free(struct samples *samples);
int samples_take(struct samples *samples, const struct perf_item *item, struct error *err);
