#include <unistd.h>

#include "cli/outfile.h"
#include "cli/profile_options.h"
#include "cli/recording.h"
#include "output/exporter.h"
#include "registry.h"

#define DECLARE(name) extern const struct exporter name##_exporter;
#define ADDRESS_OF(name) &name##_exporter,
#define SPELL(name) " " #name

FOR_EACH_EXPORTER(DECLARE)
static const struct exporter *const exporters[] = { FOR_EACH_EXPORTER(ADDRESS_OF) };

static const struct exporter *find_exporter(const char *name, struct error *err)
{
	for (size_t i = 0; name && i < COUNT_OF(exporters); i++)
		if (!strcasecmp(name, exporters[i]->name))
			return exporters[i];
	error_fill(err, ERROR_USAGE, "give --format, as one of:" FOR_EACH_EXPORTER(SPELL));
	return NULL;
}

/* Empties the output only once the input has proved to be a recording that can fill it. */
struct export_guard {
	struct stage stage;
	struct outfile *file;
	const struct exporter *exporter;
};

static int guard_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct export_guard *guard = (struct export_guard *)sink;

	if (!guard->exporter->check && outfile_begin(guard->file, err))
		return -1;
	return sink_start(guard->stage.next, info, err);
}

static int guard_finish(struct sink *sink, struct error *err)
{
	struct export_guard *guard = (struct export_guard *)sink;

	if (guard->exporter->check &&
	    (guard->exporter->check(guard->stage.next, err) || outfile_begin(guard->file, err)))
		return -1;
	return sink_finish(guard->stage.next, err);
}

static int guard_event(struct sink *sink, const struct event *event, struct error *err)
{
	return ((struct stage *)sink)->next->event(((struct stage *)sink)->next, event, err);
}

static void guard_earlier(struct sink *sink, const struct event *event)
{
	((struct export_guard *)sink)->exporter->earlier(((struct stage *)sink)->next, event);
}

struct export_job {
	struct export_progress progress;
	struct recording recording;
};

static void show_writing(struct export_progress *progress, u64 done, u64 total)
{
	progress_show(&((struct export_job *)progress)->recording.progress, "writing", done, total);
}

static struct sink *open_output(const struct exporter *exporter, const struct options *options,
				struct outfile *file, struct export_job *job, struct error *err)
{
	struct export_request request = {
		.fd = -1,
		.name = options_text(options, "output"),
		.host = options_text(options, "host"),
		.from_ns = job->recording.filter.from_ns,
		.progress = &job->progress,
	};

	if (profile_request_read(&request.profile, options, false, &job->recording.selection, err))
		return NULL;
	if (exporter->directory && (!request.name || !strcmp(request.name, "-"))) {
		error_fill(err, ERROR_USAGE, "%s is a directory; name it with -o", exporter->name);
		return NULL;
	}
	if (!exporter->directory &&
	    !(request.name && exporter->means_directory && exporter->means_directory(request.name))) {
		if (outfile_open(file, request.name, STDOUT_FILENO,
				 OUTFILE_PRIVATE | (exporter->binary ? OUTFILE_BINARY : 0), err) ||
		    outfile_check_distinct(file, job->recording.fd, err))
			return NULL;
		request.fd = file->fd;
		request.name = file->name;
	}
	return exporter->open(&request, err);
}

static int run_export(struct options *options, struct error *err)
{
	const struct exporter *exporter = find_exporter(options_text(options, "format"), err);
	struct export_job job = { .progress = { .show = show_writing } };
	struct recording *recording = &job.recording;
	struct outfile file = { 0 };
	struct export_guard guard = { .file = &file, .exporter = exporter };
	struct sink *sink = NULL;

	if (exporter && !recording_open_operand(recording, options, err) &&
	    !recording_choose(recording, options, err))
		sink = open_output(exporter, options, &file, &job, err);
	recording->earlier = sink && exporter->earlier ? guard_earlier : NULL;
	recording->filter.with_peers = true;
	recording->prints = file.fd == STDOUT_FILENO;
	stage_init(&guard.stage, sink, guard_event);
	guard.stage.sink.start = guard_start;
	guard.stage.sink.finish = guard_finish;
	int failed = sink ? recording_run(recording, &guard.stage.sink, err) : -1;

	sink_free(sink);
	outfile_close(&file);
	recording_close(recording);
	return failed;
}

static void declare(struct options *options)
{
	static const struct option_spec host_options[] = {
		{ "host", 0, "NAME", "jsonl: in place of the recorded host name" },
		{ 0 },
	};

	options_declare(options, recording_choice_options);
	recording_declare(options);
	options_declare(options, profile_options);
	options_declare(options, host_options);
}

const struct command export_command = {
	.name = "export",
	.summary = "Convert a recording for other tools",
	.usage = "[FILE] --format FORMAT [-o OUT]",
	.examples =
		"  ktape export --format perfetto -o trace.pftrace --from 1.5s --to 2s\n"
		"  ktape export server.ktape --format ctf -o server-ctf\n"
		"  ktape export --format jsonl -o events.jsonl   # as show --json prints them\n"
		"  ktape export --format jsonl -o fleet/         # under host=NAME/, for DuckDB or Spark\n",
	.options =
		(const struct option_spec[]){ { "format", 'f', "FORMAT", "one of:" FOR_EACH_EXPORTER(SPELL) },
					      { "output", 'o', "OUT", "instead of standard output" },
					      { 0 } },
	.declare = declare,
	.run = run_export,
};
