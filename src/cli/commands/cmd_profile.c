#include <unistd.h>

#include "base/stream.h"
#include "cli/live.h"
#include "cli/profile_options.h"
#include "cli/recording.h"
#include "output/profile/flame_graph.h"
#include "output/profile/profile_text.h"
#include "store/writer.h"

#define ROWS_DEFAULT 25

struct presentation {
	struct profile profile;
	struct outfile graph; /* has no name unless one is asked for */
	u64 rows;
	bool by_total;
};

static const char *const titles[] = { [PROFILE_CPU] = "Time on a CPU",
				      "Time blocked",
				      "Time on a CPU or blocked" };

static int prepare(struct presentation *shown, const struct options *options, struct error *err)
{
	const char *order = options_text(options, "sort"), *path = options_text(options, "flamegraph");

	shown->rows = ROWS_DEFAULT;
	if (profile_kind_read(options, &shown->profile.kind, err) ||
	    options_number(options, "top", 0, UINT32_MAX, &shown->rows, err))
		return -1;
	if (order && strcmp(order, "self") != 0 && strcmp(order, "total") != 0)
		return error_usage(err, "--sort takes self or total, not '%s'", order);
	shown->by_total = order && *order == 't';
	shown->profile.detail = path ? TREE_OF_FUNCTIONS : TREE_NONE;
	return path ? outfile_open(&shown->graph, path, -1, 0, err) : 0;
}

/* Fails if one file is named for two things. */
static int check_distinct(const struct presentation *shown, int fd, struct error *err)
{
	if (shown->graph.name && outfile_check_distinct(&shown->graph, fd, err))
		return error_usage(err, "%s is the recording; give --flamegraph another file",
				   shown->graph.name);
	return 0;
}

static int write_graph(struct presentation *shown, struct error *err)
{
	struct stream stream = { .fd = shown->graph.fd, .name = shown->graph.name };

	flame_graph_add(&stream.buf, &shown->profile, "flame", titles[shown->profile.kind]);
	int failed = outfile_begin(&shown->graph, err) ? -1 : stream_flush(&stream, err);

	buffer_free(&stream.buf);
	return failed;
}

/* Standard output is left to a file that was sent there. */
static int present(struct presentation *shown, const struct outfile *recorded, struct error *err)
{
	bool taken = (shown->graph.name && !shown->graph.owned) ||
		     (recorded && recorded->name && !recorded->owned);
	struct stream table = { .fd = taken ? STDERR_FILENO : STDOUT_FILENO,
				.name = taken ? "standard error" : "standard output" };

	if (shown->graph.name && write_graph(shown, err))
		return -1;
	buffer_printf(&table.buf, "%s: ", titles[shown->profile.kind]);
	profile_table(&table.buf, &shown->profile, shown->rows ? shown->rows : SIZE_MAX, shown->by_total);
	int failed = stream_flush(&table, err);

	buffer_free(&table.buf);
	return failed;
}

static int profile_recording(struct presentation *shown, const struct options *options, struct error *err)
{
	static const char *const live_only[] = { "output",   "cgroup",	       "all",  "frequency",
						 "min-wait", "duration-limit", "event" };

	if (options->operand_count)
		return error_usage(err, "give either -i or a command, not both");
	for (size_t i = 0; i < COUNT_OF(live_only); i++)
		if (options_count(options, live_only[i]))
			return error_usage(err, "--%s is for a live target; leave it out with -i",
					   live_only[i]);
	struct sink *sink = profile_sink(&shown->profile);
	struct recording recording;
	bool failed = recording_open(&recording, options_text(options, "input"), err) ||
		      check_distinct(shown, recording.fd, err) ||
		      recording_choose(&recording, options, err) || recording_run(&recording, sink, err) ||
		      profile_check_filled(&shown->profile, err) || present(shown, NULL, err);

	recording_close(&recording);
	sink_free(sink);
	return failed ? -1 : 0;
}

static int profile_target(struct presentation *shown, struct options *options, struct error *err)
{
	static const char *const groups[] = { [PROFILE_CPU] = "cpu", "wait", "cpu,wait" };
	const char *path = options_text(options, "output");
	struct live live = { .tally.say_notes = true };

	options_add(options, "event", groups[shown->profile.kind]);
	bool failed = live_prepare(&live, options, groups[shown->profile.kind], err) ||
		      (path && (outfile_open(&live.file, path, -1, OUTFILE_PRIVATE | OUTFILE_BINARY, err) ||
				check_distinct(shown, live.file.fd, err) ||
				live_guard_file(&live, &live.file, err))) ||
		      (shown->graph.name && live_guard_file(&live, &shown->graph, err));

	if (!failed) {
		struct sink *sink = profile_sink(&shown->profile);

		failed = live_run(&live,
				  path ? sink_tee(writer_new(live.file.fd, live.file.name), sink) : sink,
				  err) ||
			 present(shown, &live.file, err);
	}
	if (!failed && shown->profile.kind == PROFILE_CPU && !shown->profile.sample_count)
		say("the target was on a CPU too briefly to be sampled; raise -F, or for its waits give "
		    "--off-cpu");
	return live_finish(&live, failed, err);
}

static int run_profile(struct options *options, struct error *err)
{
	struct presentation shown = { 0 };
	int status = prepare(&shown, options, err);

	if (!status)
		status = options_count(options, "input") ? profile_recording(&shown, options, err)
							 : profile_target(&shown, options, err);
	outfile_close(&shown.graph);
	profile_free(&shown.profile);
	return status;
}

static void declare(struct options *options)
{
	options_declare(options, profile_options);
	live_declare(options);
}

const struct command profile_command = {
	.name = "profile",
	.summary = "Sample stacks, and print the hottest functions",
	.usage = LIVE_USAGE " | -i FILE",
	.examples = "  ktape profile -- make\n"
		    "  ktape profile -F 999 --flamegraph cpu.svg --duration-limit 10s -p 4007\n"
		    "  ktape profile --off-cpu -i trace.ktape\n",
	.options =
		(const struct option_spec[]){
			{ "output", 'o', "FILE", "keep the recording" },
			{ "input", 'i', "FILE", "read a recording, in place of a target" },
			{ "flamegraph", 0, "OUT.svg", "write a flame graph too" },
			{ "sort", 0, "self|total", "which time ranks the functions" },
			{ "top", 0, "N", "how many to print (25); 0 for all" },
			{ 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_profile,
};
