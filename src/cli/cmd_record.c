#include <inttypes.h>

#include "cli/live.h"
#include "cli/recording.h"
#include "store/writer.h"

static int run_record(struct options *options, struct error *err)
{
	const char *path = options_text(options, "output");
	struct live live = { .tally.say_notes = true };
	bool failed = live_prepare(&live, options, "syscall,process,signal,sched,wait,cpu", err) ||
		      outfile_open(&live.file, path ? path : USUAL_RECORDING, -1,
				   OUTFILE_PRIVATE | OUTFILE_BINARY, err) ||
		      live_run(&live, writer_new(live.file.fd, live.file.name), err);

	if (!failed)
		say("recorded %" PRIu64 " events in %s", live.tally.events, live.file.name);
	return live_finish(&live, failed, err);
}

const struct command record_command = {
	.name = "record",
	.summary = "Write events to a recording",
	.usage = LIVE_USAGE,
	.examples = "  ktape record -- git status\n"
		    "  ktape record -e syscall -o server.ktape --duration-limit 10s -p 4007\n",
	.options = (const struct option_spec[]){ { "output", 'o', "FILE", "instead of " USUAL_RECORDING },
						 { 0 } },
	.declare = live_declare,
	.runs_command = true,
	.run = run_record,
};
