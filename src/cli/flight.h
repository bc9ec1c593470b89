/* A recording of bounded size: the latest events in memory, or a series of files. */
#pragma once

#include "cli/live.h"
#include "cli/series.h"
#include "cli/triggers.h"
#include "store/writer.h"

extern const struct option_spec flight_options[];

/* Starts out zeroed. */
struct flight {
	struct live *live;
	struct writer_bounds bounds;
	struct triggers triggers;
	struct series series;
};

/* After live_prepare(). `path` is the recording's. */
int flight_prepare(struct flight *flight, struct live *live, const char *path, struct error *err);
/* Writes to the file of `live`, which must be open. Without flight_options it is a plain writer. */
struct sink *flight_writer(struct flight *flight);
void flight_free(struct flight *flight);
