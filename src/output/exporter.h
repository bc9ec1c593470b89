/* A format of `ktape export`. The build finds each by its file: export_NAME.c defines NAME_exporter. */
#pragma once

#include "analyze/profile/profile.h"
#include "model/sink.h"

/* For a format that has long work left after the last event. Call it every few thousand steps. */
struct export_progress {
	void (*show)(struct export_progress *progress, u64 done, u64 total);
};

struct export_request {
	int fd;		  /* stays the caller's; -1 for a format that writes a directory */
	const char *name; /* of the file or directory */
	const char *host; /* in place of the recorded name, or NULL */
	struct profile_request profile;
	u64 from_ns; /* --from, since the start of the trace */
	struct export_progress *progress;
};

struct exporter {
	const char *name;
	bool binary, directory;
	bool (*means_directory)(const char *name); /* for a format that writes either; may be NULL */
	struct sink *(*open)(const struct export_request *request, struct error *err);
	/* Is shown the events before --from, to learn the state of things there. May be NULL. */
	void (*earlier)(struct sink *sink, const struct event *event);
	/* For a format that writes only when it finishes: fails if there is nothing to write. May be NULL. */
	int (*check)(struct sink *sink, struct error *err);
};
