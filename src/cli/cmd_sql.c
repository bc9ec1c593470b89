#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/stream.h"
#include "cli/recording.h"
#include "cli/tally.h"
#include "output/results.h"

#define QUERY_SZ_MAX ((size_t)1 << 20)
#define READ_SZ ((size_t)64 << 10)

struct passes {
	struct event_passes passes;
	struct recording recording;
	struct sink *counting; /* is given each loss and note once, by the pass that gets there first */
	u64 counted;
	struct reader *whole; /* the first that reached the end */
	struct pass *current; /* the one that has read most recently, unless it has ended */
};

struct pass {
	struct passes *owner;
	struct reader *reader;
	u64 count;
};

static void pass_close(void *opened)
{
	struct pass *pass = opened;

	if (pass->owner->current == pass)
		pass->owner->current = NULL;
	if (pass->reader != pass->owner->whole)
		reader_free(pass->reader);
	free(pass);
}

static void *pass_open(struct event_passes *passes, const struct trace_info **info, struct error *err)
{
	struct passes *self = (struct passes *)passes;
	struct pass *pass = NEW(struct pass);

	*pass = (struct pass){ self, reader_new(self->recording.fd, self->recording.name) };
	*info = reader_begin(pass->reader, err);
	if (*info)
		return pass;
	pass_close(pass);
	return NULL;
}

static void show_progress(struct event_passes *passes, bool at_rest)
{
	struct passes *self = (struct passes *)passes;
	struct progress *progress = &self->recording.progress;

	if (at_rest)
		progress_give_way(progress);
	else if (self->current)
		progress_show(progress, "reading", reader_position(self->current->reader),
			      self->recording.size);
	else
		progress_show(progress, "sorting and joining", 0, 0);
}

static int pass_next(void *opened, struct event *event, struct error *err)
{
	struct pass *pass = opened;
	struct passes *self = pass->owner;
	int status = reader_next(pass->reader, event, err);

	self->current = status > 0 ? pass : NULL;
	if (!status && !self->whole)
		self->whole = pass->reader;
	if (status <= 0)
		return status;
	if (++pass->count > self->counted && event->flags & EVENT_NO_TASK) {
		self->counted = pass->count;
		progress_clear(&self->recording.progress);
		self->counting->event(self->counting, event, err);
	}
	if (pass->count % PROGRESS_STEP == 0)
		show_progress(&self->passes, false);
	return 1;
}

/* A query may read the recording many times, so one that comes through a pipe is kept in a nameless file. */
static int make_seekable(struct recording *recording, struct error *err)
{
	if (lseek(recording->fd, 0, SEEK_CUR) >= 0)
		return 0;
	struct stream copy = { scratch_open(err), SCRATCH_NAME };
	ssize_t got = 1;
	int failed = copy.fd < 0 ? -1 : 0;

	while (got > 0 && !failed &&
	       (got = read(recording->fd, buffer_room(&copy.buf, READ_SZ), READ_SZ)) > 0) {
		copy.buf.size = (size_t)got;
		recording->size += (u64)got;
		failed = stream_flush(&copy, err);
	}
	if (!failed && (got < 0 || lseek(copy.fd, 0, SEEK_SET) < 0 || dup2(copy.fd, recording->fd) < 0))
		failed = error_set(err, "cannot copy %s into %s: %s; save it to a file first",
				   recording->name, copy.name, strerror(errno));
	buffer_free(&copy.buf);
	if (copy.fd >= 0)
		close(copy.fd);
	return failed;
}

static int read_query(struct buffer *query, struct error *err)
{
	ssize_t got;

	while (query->size <= QUERY_SZ_MAX &&
	       (got = read(STDIN_FILENO, buffer_room(query, READ_SZ), READ_SZ))) {
		if (got < 0)
			return error_set(err, "cannot read the query: %s; give it as an argument",
					 strerror(errno));
		query->size += (size_t)got;
	}
	if (query->size > QUERY_SZ_MAX || strlen(buffer_text(query)) < query->size)
		return error_usage(err, "standard input is not a query: give up to 1 MiB of text, in UTF-8");
	return 0;
}

static int take_operands(const struct options *options, const char **path, struct buffer *query,
			 struct error *err)
{
	int count = options->operand_count;
	const char *last = count ? options->operands[count - 1] : NULL;

	if (count > 2)
		return error_usage(err, "give a recording and one query, with the whole query in quotes");
	if (!last || (strcmp(last, "-") != 0 && !access(last, F_OK)))
		return error_usage(err, "give a query last, such as 'SELECT * FROM threads', or - to read "
					"one from standard input");
	*path = count == 2 ? options->operands[0] : NULL;
	if (strcmp(last, "-") != 0) {
		buffer_add_text(query, last);
		return 0;
	}
	if (*path && !strcmp(*path, "-"))
		return error_usage(
			err, "standard input cannot hold both the recording and the query; name the file");
	return read_query(query, err);
}

static int ignore_event(struct sink *sink, const struct event *event, struct error *err)
{
	return 0;
}

static int run_query(struct passes *self, const char *query, enum results_format format, struct error *err)
{
	struct sql_job job = { &self->passes, results_new(format, STDOUT_FILENO, "standard output"),
			       show_progress };
	struct tally tally = { .say_notes = true };
	struct stage *nowhere = NEW(struct stage);

	stage_init(nowhere, NULL, ignore_event);
	self->counting = tally_stage(&tally, &nowhere->sink);
	progress_start(&self->recording.progress, true);
	int failed = sql_run(&job, query, err);

	progress_clear(&self->recording.progress);
	job.results->free(job.results);
	sink_free(self->counting);
	tally_finish(&tally, false);
	if (!failed && self->whole)
		recording_warn(&self->recording, self->whole);
	reader_free(self->whole);
	return failed;
}

static int run_sql(struct options *options, struct error *err)
{
	struct passes self = { { pass_open, pass_next, pass_close } };
	bool csv = options_count(options, "csv"), json = options_count(options, "json");
	struct buffer query = { 0 };
	const char *path = NULL;
	int failed = -1;

	if (csv && json)
		return error_usage(err, "give --csv or --json, not both");
	if (!take_operands(options, &path, &query, err) && !recording_open(&self.recording, path, err) &&
	    !make_seekable(&self.recording, err))
		failed = run_query(&self, buffer_text(&query),
				   csv	  ? RESULTS_CSV
				   : json ? RESULTS_JSON
					  : RESULTS_TABLE,
				   err);
	recording_close(&self.recording);
	buffer_free(&query);
	return failed;
}

const struct command sql_command = {
	.name = "sql",
	.summary = "Query a recording with SQLite's SQL",
	.usage = "[--csv|--json] [FILE] QUERY",
	.examples =
		"  ktape sql 'SELECT name, count(*), percentile(dur, 99) FROM syscalls GROUP BY name'\n"
		"  ktape sql server.ktape \"SELECT path FROM syscalls WHERE errno = 'ENOENT'\" --csv\n"
		"  ktape sql \"SELECT args->>'filename' FROM events WHERE event = 'process:exec'\"\n"
		"  ktape sql server.ktape - < query.sql\n"
		"\nTables (times are in nanoseconds; args is JSON):\n"
		"  events         ts dur cpu pid tid comm event abi args ret ret_path errno unfinished late\n"
		"                 stack_id cut unreadable hex\n"
		"  syscalls       ts dur cpu pid tid comm name abi fd fd_path path args ret ret_path errno\n"
		"                 stack_id cut unreadable hex\n"
		"  threads        pid tid comm parent_pid first_ts last_ts exit_code exit_signal\n"
		"  thread_states  ts dur cpu pid tid comm state kernel_state preempted cause waker_pid\n"
		"                 waker_tid waker_comm unfinished\n"
		"  samples        ts cpu pid tid comm leaf_function leaf_file args stack_id stack_cut\n"
		"  frames         stack_id depth function file offset source line runtime kernel inlined "
		"build_id\n"
		"  recording      start_ts wall_offset clock host kernel machine cpus target command_pid\n"
		"                 sample_hz\n",
	.options = (const struct option_spec[]){ { "csv", 0, NULL, "comma-separated values, under a header" },
						 { "json", 0, NULL, "one JSON object a row" },
						 { 0 } },
	.run = run_sql,
};
