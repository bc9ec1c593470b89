#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "cli/outfile.h"
#include "cli/progress.h"
#include "cli/recording.h"
#include "cli/tally.h"
#include "import/import.h"
#include "store/writer.h"

#define DEFAULT_INPUT "perf.data"

/* Empties the output only once the input has proved to be a perf.data. */
struct import_guard {
	struct stage stage;
	struct outfile *file;
	struct progress progress;
	u64 count;
};

static int guard_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct import_guard *guard = (struct import_guard *)sink;

	return outfile_begin(guard->file, err) ? -1 : sink_start(guard->stage.next, info, err);
}

static int guard_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct import_guard *guard = (struct import_guard *)sink;

	if (event->type == &note_event_type)
		progress_clear(&guard->progress);
	else if (++guard->count % PROGRESS_STEP == 0)
		progress_show(&guard->progress, "importing", 0, 0);
	return guard->stage.next->event(guard->stage.next, event, err);
}

static int read_request(const struct options *options, struct import_request *request, struct error *err)
{
	const char *path = options->operand_count ? options->operands[0] : DEFAULT_INPUT;
	bool piped = !strcmp(path, "-");
	struct stat st;

	*request = (struct import_request){
		.fd = -1,
		.name = piped ? "standard input" : path,
		.symfs = options_text(options, "symfs"),
		.kallsyms = options_text(options, "kallsyms"),
	};
	if (options->operand_count > 1)
		return error_usage(err, "give one perf.data, and name the recording with -o");
	if (request->symfs && (stat(request->symfs, &st) || !S_ISDIR(st.st_mode)))
		return error_usage(
			err, "%s is no directory; give --symfs one that has the binaries under their paths",
			request->symfs);
	if (piped && isatty(STDIN_FILENO))
		return error_usage(
			err, "standard input is a terminal; pipe perf record -o - to it, or name a file");
	request->fd = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (request->fd < 0)
		return error_set(err, "cannot read %s: %s; name a file that perf record wrote", path,
				 strerror(errno));
	return 0;
}

static int import_into(const struct import_request *request, struct outfile *file, struct error *err)
{
	struct tally tally = { .say_notes = true };
	struct import_guard guard = { .file = file };

	descriptors_raise_limit();
	stage_init(&guard.stage, tally_stage(&tally, writer_new(file->fd, file->name)), guard_event);
	guard.stage.sink.start = guard_start;
	progress_start(&guard.progress, false);
	int failed = import_run(request, &guard.stage.sink, err);

	progress_clear(&guard.progress);
	sink_free(guard.stage.next);
	tally_finish(&tally, false);
	if (!failed)
		say("imported %" PRIu64 " events into %s", tally.events, file->name);
	return failed;
}

static int run_import(struct options *options, struct error *err)
{
	const char *path = options_text(options, "output");
	struct import_request request;
	struct outfile file = { 0 };
	bool failed = read_request(options, &request, err) ||
		      outfile_open(&file, path ? path : DEFAULT_RECORDING, -1,
				   OUTFILE_PRIVATE | OUTFILE_BINARY, err) ||
		      outfile_check_distinct(&file, request.fd, err) || import_into(&request, &file, err);

	outfile_close(&file);
	if (request.fd >= 0)
		close(request.fd);
	return failed ? -1 : 0;
}

const struct command import_command = {
	.name = "import",
	.summary = "Make a recording from perf record's file, Intel PT included",
	.usage = "[PERF_DATA] [-o FILE]",
	.examples = "  ktape import perf.data -o build.ktape\n"
		    "  perf record -g -o - -- ./server | ktape import -\n"
		    "  ktape import --symfs rootfs --kallsyms kallsyms.txt device.data\n",
	.options =
		(const struct option_spec[]){
			{ "output", 'o', "FILE", "instead of " DEFAULT_RECORDING },
			{ "symfs", 0, "DIR", "look for binaries under this directory" },
			{ "kallsyms", 0, "FILE", "a copy of the recorded machine's /proc/kallsyms" },
			{ 0 } },
	.run = run_import,
};
