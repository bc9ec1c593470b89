#include "cli/query.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/stream.h"
#include "cli/tally.h"

#define CHECKED_SZ ((u64)8 << 20)
#define READ_SZ ((size_t)64 << 10)

struct passes {
	struct event_passes passes;
	struct recording *recording;
	struct sink *counting; /* is given each loss and note once, by the pass that gets there first */
	u64 counted;
	bool has_begun;
	struct reader *whole; /* the first that reached the end */
	struct pass *current; /* the one that has read most recently, unless it has ended */
};

struct pass {
	struct passes *owner;
	struct reader *reader;
	struct filter_run filter;
	u64 count;
};

static void pass_close(void *opened)
{
	struct pass *pass = opened;

	if (pass->owner->current == pass)
		pass->owner->current = NULL;
	if (pass->reader != pass->owner->whole)
		reader_free(pass->reader);
	filter_run_free(&pass->filter);
	free(pass);
}

static void *pass_open(struct event_passes *passes, const struct trace_info **info, struct error *err)
{
	struct passes *self = (struct passes *)passes;
	struct pass *pass = NEW(struct pass);

	*pass = (struct pass){ .owner = self,
			       .reader = reader_new(self->recording->fd, self->recording->name) };
	*info = reader_begin(pass->reader, err);
	if (!*info) {
		pass_close(pass);
		return NULL;
	}
	if (!self->has_begun)
		recording_say_filter(self->recording, *info);
	self->has_begun = true;
	pass->filter =
		(struct filter_run){ .filter = self->recording->filter, .start_ns = (*info)->start_ns };
	pass->filter.filter.with_peers = true;
	return pass;
}

static void show_progress(struct event_passes *passes, bool at_rest)
{
	struct passes *self = (struct passes *)passes;
	struct progress *progress = &self->recording->progress;

	if (at_rest)
		progress_give_way(progress);
	else if (self->current)
		progress_show(progress, "reading", reader_position(self->current->reader),
			      self->recording->size);
	else
		progress_show(progress, "sorting and joining", 0, 0);
}

static int read_next(struct pass *pass, struct event *event, struct error *err)
{
	struct passes *self = pass->owner;
	int status = reader_next(pass->reader, event, err);

	self->current = status > 0 ? pass : NULL;
	if (!status && !self->whole)
		self->whole = pass->reader;
	if (status <= 0)
		return status;
	if (++pass->count > self->counted && (event->flags & EVENT_NO_TASK)) {
		self->counted = pass->count;
		progress_clear(&self->recording->progress);
		self->counting->event(self->counting, event, err);
	}
	if (pass->count % PROGRESS_STEP == 0)
		show_progress(&self->passes, false);
	return 1;
}

static int pass_next(void *opened, struct event *event, struct error *err)
{
	struct pass *pass = opened;
	int status;

	do
		status = read_next(pass, event, err);
	while (status > 0 && !filter_passes(&pass->filter, event));
	return status;
}

/* Refuses what has been copied so far if that is no recording's start: the pipe may never end. */
static int check_start(int fd, const char *name, struct error *err)
{
	lseek(fd, 0, SEEK_SET);
	struct reader *reader = reader_new(fd, name);
	bool failed = !reader_begin(reader, err);

	reader_free(reader);
	lseek(fd, 0, SEEK_END);
	return failed ? -1 : 0;
}

/* A query may read the recording many times, so one that comes through a pipe is kept in a nameless file. */
static int make_seekable(struct recording *recording, struct error *err)
{
	if (lseek(recording->fd, 0, SEEK_CUR) >= 0)
		return 0;
	struct stream copy = { .fd = scratch_open(err), .name = SCRATCH_NAME };
	ssize_t got = 1;
	int failed = copy.fd < 0 ? -1 : 0;

	while (got > 0 && !failed &&
	       (got = read(recording->fd, buffer_room(&copy.buf, READ_SZ), READ_SZ)) > 0) {
		copy.buf.size = (size_t)got;
		recording->size += (u64)got;
		failed = stream_flush(&copy, err);
		if (!failed && recording->size >= CHECKED_SZ && recording->size - (u64)got < CHECKED_SZ)
			failed = check_start(copy.fd, recording->name, err);
	}
	if (!failed && (got < 0 || lseek(copy.fd, 0, SEEK_SET) < 0 || dup2(copy.fd, recording->fd) < 0))
		failed = error_set(err, "cannot copy %s into %s: %s; save it to a file first",
				   recording->name, copy.name, strerror(errno));
	buffer_free(&copy.buf);
	if (copy.fd >= 0)
		close(copy.fd);
	return failed;
}

static int ignore_event(struct sink *sink, const struct event *event, struct error *err)
{
	return 0;
}

int query_run(struct recording *recording, const char *query, enum results_format format, struct error *err)
{
	if (make_seekable(recording, err))
		return -1;
	struct passes passes = {
		.passes = { .open = pass_open, .next = pass_next, .close = pass_close },
		.recording = recording,
	};
	struct sql_job job = { .passes = &passes.passes,
			       .results = results_new(format, STDOUT_FILENO, "standard output"),
			       .busy = show_progress };
	struct tally tally = { .say_notes = true };
	struct stage *nowhere = NEW(struct stage);

	stage_init(nowhere, NULL, ignore_event);
	passes.counting = tally_stage(&tally, &nowhere->sink);
	progress_start(&recording->progress, true);
	int failed = sql_run(&job, query, err);

	progress_clear(&recording->progress);
	job.results->free(job.results);
	sink_free(passes.counting);
	tally_finish(&tally, false);
	if (!failed && passes.whole)
		recording_warn(recording, passes.whole);
	reader_free(passes.whole);
	return failed;
}
