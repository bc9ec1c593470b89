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
	struct profile_view view;
	const char *function; /* whose callers and callees to show, or NULL */
};

static int prepare(struct presentation *shown, const struct options *options, struct selection *events,
		   struct error *err)
{
	const char *order = options_text(options, "sort"), *path = options_text(options, "flamegraph");
	struct profile_request *request = &shown->profile.request;
	u64 rows = ROWS_DEFAULT;

	if (profile_request_read(request, options, options_count(options, "output"), events, err) ||
	    options_number(options, "top", 0, UINT32_MAX, &rows, err))
		return -1;
	if (order && strcmp(order, "self") != 0 && strcmp(order, "total") != 0)
		return error_usage(err, "--sort takes self or total, not '%s'", order);
	shown->function = options_text(options, "function");
	if (shown->function && request->grouping != GROUP_BY_NAME)
		return error_usage(err, "give only one of --function and --by; -p and -t choose threads");
	shown->view = (struct profile_view){
		.ranking = { .by_line = options_count(options, "lines"),
			     .by_group = request->grouping != GROUP_BY_NAME,
			     .by_total = order && *order == 't' },
		.limit = rows ? rows : SIZE_MAX,
		.full_names = options_count(options, "full-names"),
	};
	shown->profile.detail = path || shown->view.ranking.by_line ? TREE_OF_FRAMES : TREE_OF_FUNCTIONS;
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

	flame_graph_add(&stream.buf, &shown->profile);
	int failed = outfile_begin(&shown->graph, err) ? -1 : stream_flush(&stream, err);

	buffer_free(&stream.buf);
	return failed;
}

static bool has_lines(const struct profile *profile)
{
	for (size_t i = 0; i < profile->frames.count; i++)
		if (profile->frames.items[i].frame.source)
			return true;
	return false;
}

/* A live run cannot be had again, so there a name that matches nothing still gets the table. */
static int add_view(struct buffer *out, const struct presentation *shown, bool live, struct error *err)
{
	profile_title(out, &shown->profile);
	buffer_add_text(out, ": ");
	profile_describe(out, &shown->profile);
	buffer_add_text(out, "\n\n");
	if (shown->view.ranking.by_line && shown->profile.total_weight && !has_lines(&shown->profile))
		say("no frame has a source line; build with -g, or install the debug files, and record "
		    "again");
	if (shown->function) {
		if (!profile_neighbours(out, &shown->profile, &shown->view, shown->function, err))
			return 0;
		if (!live)
			return -1;
		say("%s", err->text);
	}
	profile_table(out, &shown->profile, &shown->view);
	return 0;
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
	int failed = add_view(&table.buf, shown, recorded, err) ? -1 : stream_flush(&table, err);

	buffer_free(&table.buf);
	return failed;
}

static int profile_recording(struct presentation *shown, const struct options *options, struct error *err)
{
	static const char *const live_only[] = { "output",   "cgroup",	       "all", "frequency",
						 "min-wait", "duration-limit", NULL };

	if (options->operand_count && options_count(options, "input"))
		return error_usage(err, "give either -i or a command, not both");
	struct sink *sink = profile_sink(&shown->profile);
	struct recording recording = { 0 };
	bool failed =
		options_refuse(options, live_only, "a live target; leave it out with a recording", err) ||
		prepare(shown, options, &recording.selection, err) ||
		recording_open_operand(&recording, options, err) ||
		check_distinct(shown, recording.fd, err) || recording_choose(&recording, options, err) ||
		recording_run(&recording, sink, err) || profile_check_filled(&shown->profile, err) ||
		present(shown, NULL, err);

	recording_close(&recording);
	sink_free(sink);
	return failed ? -1 : 0;
}

static void explain_emptiness(const struct profile *profile)
{
	struct error reason;

	if (profile->request.kind == PROFILE_CPU && !profile->sample_count)
		say("the target was on a CPU too briefly to be sampled; raise -F, or for its waits give "
		    "--off-cpu");
	else if (profile->request.kind == PROFILE_EVENTS && profile_check_filled(profile, &reason))
		say("%s", reason.text);
}

static int profile_target(struct presentation *shown, struct options *options, struct error *err)
{
	static const char *const groups[] = {
		[PROFILE_CPU] = "cpu",
		[PROFILE_OFF_CPU] = "wait",
		[PROFILE_WALL] = "cpu,wait",
		[PROFILE_EVENTS] = "syscall",
	};
	static const char *const recording_only[] = { "from", "to", NULL };
	const char *path = options_text(options, "output");
	struct live live = { .tally.say_notes = true };

	if (options_refuse(options, recording_only, "a recording; for a live target give --duration-limit",
			   err) ||
	    prepare(shown, options, &live.selection, err))
		return -1;
	enum profile_kind kind = shown->profile.request.kind;

	if (kind == PROFILE_EVENTS)
		options_add(options, "stacks", "");
	else
		options_add(options, "event", groups[kind]);
	bool failed = live_prepare(&live, options, groups[kind], err) ||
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
	if (!failed)
		explain_emptiness(&shown->profile);
	return live_finish(&live, failed, err);
}

static int run_profile(struct options *options, struct error *err)
{
	struct presentation shown = { 0 };
	int status = recording_is_named(options) ? profile_recording(&shown, options, err)
						 : profile_target(&shown, options, err);

	outfile_close(&shown.graph);
	profile_free(&shown.profile);
	return status;
}

static void declare(struct options *options)
{
	options_declare(options, profile_options);
	live_declare(options);
	recording_declare(options);
}

const struct command profile_command = {
	.name = "profile",
	.summary = "Sample stacks, and print the hottest functions",
	.usage = LIVE_USAGE " | [-i] FILE",
	.examples = "  ktape profile -- make\n"
		    "  ktape profile -F 999 --flamegraph cpu.svg --duration-limit 10s -p 4007\n"
		    "  ktape profile --off-cpu --by thread trace.ktape\n"
		    "  ktape profile -e memory:fault --lines -- make\n",
	.options =
		(const struct option_spec[]){
			{ "output", 'o', "FILE", "keep the recording" },
			{ "input", 'i', "FILE", "read a recording, in place of a target" },
			{ "flamegraph", 0, "OUT.svg", "write a flame graph too" },
			{ "function", 0, "NAME", "show its callers and callees" },
			{ "lines", 0, NULL, "tell source lines apart" },
			{ "full-names", 0, NULL, "shorten no name to fit the line" },
			{ "sort", 0, "self|total", "which time ranks the functions" },
			{ "top", 0, "N", "how many to print (25); 0 for all" },
			{ 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_profile,
};
