#include <inttypes.h>

#include "cli/flight.h"
#include "cli/recording.h"
#include "output/phrases.h"

static void say_outcome(const struct live *live, const struct flight *flight)
{
	const struct tally *tally = &live->tally;
	struct buffer line = { 0 };

	buffer_printf(&line, "recorded %" PRIu64 " event%s%s in %s", tally->events,
		      tally->events == 1 ? "" : "s", flight->series.path ? "; the latest are" : "",
		      live->file.name);
	if (tally->cut_stacks) {
		buffer_printf(&line, "; cut stacks: %" PRIu64 " of %" PRIu64 " (", tally->cut_stacks,
			      tally->stacks);
		phrase_share(&line, tally->cut_stacks, tally->stacks);
		buffer_add_char(&line, ')');
	}
	say("%s", buffer_text(&line));
	buffer_free(&line);
}

static int run_record(struct options *options, struct error *err)
{
	const char *path =
		options_count(options, "output") ? options_text(options, "output") : DEFAULT_RECORDING;
	struct live live = { .tally.say_notes = true };
	struct flight flight = { 0 };
	bool failed = live_prepare(&live, options, "syscall,process,signal,sched,wait,cpu,request", err) ||
		      flight_prepare(&flight, &live, path, err) ||
		      outfile_open(&live.file, path, -1, OUTFILE_PRIVATE | OUTFILE_BINARY, err) ||
		      live_guard_file(&live, &live.file, err) || live_run(&live, flight_writer(&flight), err);

	if (!failed)
		say_outcome(&live, &flight);
	flight_free(&flight);
	return live_finish(&live, failed, err);
}

static void declare(struct options *options)
{
	live_declare(options);
	options_declare(options, flight_options);
}

const struct command record_command = {
	.name = "record",
	.summary = "Write events to a recording",
	.usage = LIVE_USAGE,
	.examples = "  ktape record -- git status\n"
		    "  ktape record -e syscall -o server.ktape --duration-limit 10s -p 4007\n"
		    "  ktape record -a -e kernel --ring 64M --trigger 'fsync>50ms'\n",
	.options = (const struct option_spec[]){ { "output", 'o', "FILE", "instead of " DEFAULT_RECORDING },
						 { 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_record,
};
