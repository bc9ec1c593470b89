/* What the commands that read a recording have in common. */
#pragma once

#include "cli/command.h"
#include "store/reader.h"

#define USUAL_RECORDING "trace.ktape"

struct recording {
	int fd;
	const char *name;
	struct reader *reader;
	bool warned;
	bool shows_notes; /* the sink does, so they need not be said */
};

/* `path` may be NULL for the usual one, or "-". Call recording_close() even if it fails. */
int recording_open(struct recording *recording, const char *path, struct error *err);
/* Likewise, for a command whose one operand, if it has one, is the file. */
int recording_open_operand(struct recording *recording, const struct options *options, struct error *err);
/* Feeds `sink`, which stays the caller's. The first pass says what is cut, damaged or lost. */
int recording_run(struct recording *recording, struct sink *sink, struct error *err);
void recording_close(struct recording *recording);
