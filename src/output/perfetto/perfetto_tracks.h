/* Puts slices on Perfetto's tracks, so that each begins and ends when its event did. */
#pragma once

#include "output/perfetto/perfetto_writer.h"

enum track_owner {
	TRACK_OF_TRACE,
	TRACK_OF_CPU,
	TRACK_OF_THREAD,
};

struct track_name {
	enum track_owner owner;
	const char *label; /* NULL for a thread's own track */
	u64 label_id;	   /* equal for equal labels; below 2^30 */
	bool nests;	   /* a slice inside another is its child */
};

#define DEPTH_UNKNOWN INT64_MIN

/* Set `writer`, zero the rest. */
struct perfetto_tracks {
	struct perfetto_writer *writer;
	struct map by_name;
	u64 count;
};

/* `body` holds the name and the annotations. `depth` is that of a call in its thread's stack. */
void perfetto_tracks_add(struct perfetto_tracks *tracks, const struct track_name *name,
			 const struct event *event, const struct buffer *body, s64 depth);
/* Writes what was held back. */
void perfetto_tracks_finish(struct perfetto_tracks *tracks);
void perfetto_tracks_free(struct perfetto_tracks *tracks);
