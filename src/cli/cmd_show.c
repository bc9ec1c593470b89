#include <unistd.h>

#include "base/clock.h"
#include "cli/printing.h"
#include "cli/recording.h"

static int read_filter(const struct options *options, struct selection *selection, struct filter *filter,
		       struct error *err)
{
	u64 pid = 0, tid = 0;
	const char *list;

	for (size_t at = 0; (list = options_next(options, "event", &at));) {
		filter->selection = selection;
		if (selection_add(selection, list, err))
			return -1;
	}
	selection_default(selection, "*:*");
	if (options_number(options, "pid", 1, INT32_MAX, &pid, err) ||
	    options_number(options, "tid", 1, INT32_MAX, &tid, err) ||
	    options_time(options, "from", NS_PER_MS, &filter->from_ns, err) ||
	    options_time(options, "to", NS_PER_MS, &filter->to_ns, err))
		return -1;
	if (options_count(options, "to") && filter->to_ns <= filter->from_ns)
		return error_usage(err, "--to must come after --from, and after the start");
	filter->pid = (s32)pid;
	filter->tid = (s32)tid;
	return 0;
}

static int run_show(struct options *options, struct error *err)
{
	struct selection selection = { 0 };
	struct recording recording = { 0 };
	struct filter filter = { 0 };
	struct sink *sink = NULL;
	int failed = -1;

	if (!read_filter(options, &selection, &filter, err) &&
	    !recording_open_operand(&recording, options, err))
		sink = printing_open(options, filter, STDOUT_FILENO, "standard output", err);
	if (sink) {
		recording.shows_notes = !options_count(options, "summary");
		reader_set_range(recording.reader, filter.from_ns, filter.to_ns ? filter.to_ns : UINT64_MAX);
		failed = recording_run(&recording, sink, err);
	}
	if (!failed && selection_unmatched(&selection))
		say("no event that was read matches '%s'", selection_unmatched(&selection)->text);
	sink_free(sink);
	recording_close(&recording);
	selection_free(&selection);
	return failed;
}

static void declare(struct options *options)
{
	options_declare(options, printing_options);
}

const struct command show_command = {
	.name = "show",
	.summary = "Print a recording's events",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape show\n  ktape show server.ktape -e 'read,write' --from 1.5s --to 2s --json\n",
	.options = (const struct option_spec[]){ { "event", 'e', "SELECTOR,...", "only these events" },
						 { "pid", 'p', "PID", "only this process" },
						 { "tid", 't', "TID", "only this thread" },
						 { "from", 0, "TIME",
						   "since the start; a bare number is in ms, as printed" },
						 { "to", 0, "TIME", "likewise" },
						 { 0 } },
	.declare = declare,
	.run = run_show,
};
