#include <unistd.h>

#include "cli/printing.h"
#include "cli/recording.h"

static int run_show(struct options *options, struct error *err)
{
	struct recording recording;
	struct sink *sink = NULL;
	int failed = -1;

	if (!recording_open_operand(&recording, options, err) && !recording_choose(&recording, options, err))
		sink = printing_open(options, STDOUT_FILENO, "standard output", err);
	if (sink) {
		recording.prints = recording.shows_notes = !options_count(options, "summary");
		failed = recording_run(&recording, sink, err);
	}
	sink_free(sink);
	recording_close(&recording);
	return failed;
}

static void declare(struct options *options)
{
	options_declare(options, recording_choice_options);
	recording_declare(options);
	options_declare(options, printing_options);
}

const struct command show_command = {
	.name = "show",
	.summary = "Print a recording's events",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape show\n  ktape show server.ktape -e 'read,write' --from 1.5s --to 2s --json\n",
	.declare = declare,
	.run = run_show,
};
