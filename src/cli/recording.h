/* What the commands that read a recording have in common. */
#pragma once

#include "analyze/filter.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/where.h"
#include "store/reader.h"

#define DEFAULT_RECORDING "trace.ktape"

struct recording {
	int fd;
	const char *name;
	struct reader *reader;
	u64 size; /* or 0 where it is not known */
	struct progress progress;
	struct selection selection;
	struct map pids, tids;
	struct where where;
	struct filter filter;
	/* If set, the events before --from are not skipped but given to this. */
	void (*earlier)(struct sink *sink, const struct event *event);
	/* If set, makes a stage that adds events before any are filtered. */
	struct sink *(*derive)(struct sink *next);
	bool prints;	  /* the sink writes to standard output as events come */
	bool shows_notes; /* the sink does, so they need not be said */
};

/* What every command that reads a recording takes: -i, -p, -t, --from and --to. */
void recording_declare(struct options *options);
/* The options that choose among events. */
extern const struct option_spec recording_choice_options[];

/* `path` may be NULL for the default one, or "-". Call recording_close() even if it fails. */
int recording_open(struct recording *recording, const char *path, struct error *err);
/* Likewise, for the file that -i names, or the command's one operand. */
int recording_open_operand(struct recording *recording, const struct options *options, struct error *err);
/* Whether the file starts as a recording does. */
bool recording_is_at(const char *path);
/* For a command that traces too: whether it was given -i, or a recording in place of a program. */
bool recording_is_named(const struct options *options);
/* Makes recording_run() seek to, and pass on, only what the options ask for. */
int recording_choose(struct recording *recording, const struct options *options, struct error *err);
/* Feeds `sink`, which stays the caller's. Says what is cut, damaged or lost. */
int recording_run(struct recording *recording, struct sink *sink, struct error *err);
/* For a command that has readers of its own: says what is cut or damaged, after a whole pass. */
void recording_warn(const struct recording *recording, const struct reader *reader);
/* Likewise: says what filter made the recording, if one did. */
void recording_say_filter(const struct recording *recording, const struct trace_info *info);
void recording_close(struct recording *recording);
