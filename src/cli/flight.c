#include "cli/flight.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

#define BOUND_MAX ((u64)1 << 40)
/* Between snapshots for triggers, and between dumps of the state, either of which could cause the next. */
#define PAUSE_NS NS_PER_S

const struct option_spec flight_options[] = {
	{ "ring", 0, "SIZE", "keep only the latest events, in memory; SIGUSR2 writes a snapshot" },
	{ "trigger", 0, "CONDITION",
	  "with --ring: write a snapshot after SELECTOR[>TIME], or an expression" },
	{ "rotate", 0, "SIZE", "start a new file at this size; earlier ones get numbers" },
	{ "keep", 0, "N", "only the newest N files, or N snapshots" },
	{ 0 },
};

struct flight_stage {
	struct stage stage;
	struct flight *flight;
	const struct trace_info *info;
	const char *reason; /* for a snapshot that is wanted, or NULL */
	bool wants_state;
	u64 paused_until_ns;
	u64 snapshot_ns; /* it is written once the stream has come so far; 0 if none is under way */
};

/* A handler rather than a blocked signal, which the command would inherit. */
static volatile sig_atomic_t signalled;

static void note_signal(int signal)
{
	signalled = true;
}

int flight_prepare(struct flight *flight, struct live *live, const char *path, struct error *err)
{
	const struct options *options = live->options;
	struct writer_bounds *bounds = &flight->bounds;
	u64 keep = INT64_MAX;
	struct stat st;

	flight->live = live;
	if (options_size(options, "ring", WRITER_BOUND_MIN, BOUND_MAX, &bounds->ring_sz, err) ||
	    options_size(options, "rotate", WRITER_BOUND_MIN, BOUND_MAX, &bounds->file_sz, err) ||
	    options_number(options, "keep", 1, INT32_MAX, &keep, err))
		return -1;
	if (bounds->ring_sz && bounds->file_sz)
		return error_usage(err, "give only one of --ring and --rotate");
	if (!bounds->ring_sz && options_count(options, "trigger"))
		return error_usage(err, "--trigger writes what a ring holds; add --ring SIZE");
	if (!bounds->ring_sz && !bounds->file_sz)
		return options_count(options, "keep") ? error_usage(err, "--keep needs --rotate or --ring")
						      : 0;
	if (!strcmp(path, "-") || (!lstat(path, &st) && !S_ISREG(st.st_mode)))
		return error_usage(err,
				   "--%s makes files beside the one that -o names; name a plain file, not %s",
				   bounds->ring_sz ? "ring" : "rotate", path);
	live->config.flight_recorder = bounds->ring_sz;
	/* With --rotate, the file that is being written counts as one. */
	flight->series = (struct series){ .path = path, .keep = bounds->file_sz ? keep - 1 : keep };
	if (bounds->ring_sz && signal(SIGUSR2, note_signal) == SIG_IGN)
		live->target.command.ignored_signal = SIGUSR2;
	return triggers_read(&flight->triggers, live, err);
}

void flight_free(struct flight *flight)
{
	triggers_free(&flight->triggers);
}

static int next_file(void *context, struct error *err)
{
	struct flight_stage *self = context;
	struct series *series = &self->flight->series;
	struct outfile *file = &self->flight->live->file;
	char *name = series_next(series);
	int failed = rename(series->path, name)
			     ? error_set(err, "cannot rename %s to %s: %s; write elsewhere", series->path,
					 name, strerror(errno))
			     : 0;

	free(name);
	if (failed)
		return -1;
	series_add(series);
	outfile_close(file);
	self->wants_state = true;
	if (outfile_open(file, series->path, -1, file->how, err) || outfile_begin(file, err))
		return -1;
	return file->fd;
}

/* It takes its name only when whole. A failure costs this snapshot alone: the ring is still there. */
static void write_snapshot(struct flight_stage *self)
{
	struct series *series = &self->flight->series;
	char *name = series_next(series), *draft = memory_format("%s.XXXXXX", name);
	int fd = mkostemp(draft, O_CLOEXEC);
	struct error err;
	int failed = fd < 0 ? 0 : writer_snapshot(self->stage.next, fd, name, &err);

	if (!failed && (fd < 0 || rename(draft, name)))
		failed = error_set(&err, "cannot write %s: %s; check its directory", name, strerror(errno));
	if (failed) {
		say("%s", err.text);
	} else {
		series_add(series);
		say("wrote %s, for %s", name, self->reason);
	}
	if (failed && fd >= 0)
		unlink(draft);
	if (fd >= 0)
		close(fd);
	free(draft);
	free(name);
	self->reason = NULL;
	self->snapshot_ns = 0;
}

static int flight_stage_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	((struct flight_stage *)sink)->info = info;
	return sink_start(((struct stage *)sink)->next, info, err);
}

static int flight_stage_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct flight_stage *self = (struct flight_stage *)sink;

	if (!self->reason && triggers_fire(&self->flight->triggers, event))
		self->reason = event->type->name;
	return self->stage.next->event(self->stage.next, event, err);
}

static int flight_stage_tick(struct sink *sink, struct error *err)
{
	struct flight_stage *self = (struct flight_stage *)sink;
	struct capture *capture = self->flight->live->capture;
	bool due = (self->reason || self->wants_state) && self->info->pair_ns >= self->paused_until_ns;

	if (self->snapshot_ns && capture->merged_ns >= self->snapshot_ns) {
		write_snapshot(self);
	} else if (!self->snapshot_ns && (due || signalled) && !capture->stopped_ns) {
		self->reason = signalled ? "SIGUSR2" : self->reason;
		signalled = self->wants_state = false;
		if (capture_dump(capture, err))
			return -1;
		u64 now_ns = clock_ns(CLOCK_MONOTONIC);

		self->paused_until_ns = now_ns + PAUSE_NS;
		self->snapshot_ns = self->reason ? now_ns : 0;
	}
	return sink_tick(self->stage.next, err);
}

/* A snapshot that was asked for is written even now, so that whoever waits for its file finds it. */
static int flight_stage_finish(struct sink *sink, struct error *err)
{
	struct flight_stage *self = (struct flight_stage *)sink;

	self->reason = signalled ? "SIGUSR2" : self->reason;
	if (sink_finish(self->stage.next, err))
		return -1;
	if (self->reason)
		write_snapshot(self);
	return 0;
}

struct sink *flight_writer(struct flight *flight)
{
	const struct outfile *file = &flight->live->file;

	if (!flight->series.path)
		return writer_new(file->fd, file->name);
	struct flight_stage *self = NEW(struct flight_stage);

	flight->bounds.next_file = next_file;
	flight->bounds.context = self;
	stage_init(&self->stage, writer_new_bounded(file->fd, file->name, &flight->bounds),
		   flight_stage_event);
	self->stage.sink.start = flight_stage_start;
	self->stage.sink.tick = flight_stage_tick;
	self->stage.sink.finish = flight_stage_finish;
	self->flight = flight;
	return &self->stage.sink;
}
