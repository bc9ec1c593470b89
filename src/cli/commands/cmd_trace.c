#include <unistd.h>

#include "cli/live.h"
#include "cli/printing.h"

/* Calls that libc has replaced by others, and that people still ask for by habit. */
static const struct {
	const char *asked, *made;
} successors[] = {
	{ "open", "openat" },
	{ "creat", "openat" },
	{ "stat", "newfstatat,statx" },
	{ "lstat", "newfstatat,statx" },
	{ "fstat", "newfstatat,statx" },
	{ "fork", "clone,clone3" },
	{ "select", "pselect6" },
	{ "nanosleep", "clock_nanosleep" },
	{ "pipe", "pipe2" },
	{ "getdents", "getdents64" },
};

static void hint_at_successors(const struct live *live)
{
	for (size_t i = 0; i < live->selection.selectors.count; i++) {
		const struct selector *selector = &live->selection.selectors.items[i];
		const char *name = event_name_in_group(selector->text, "syscall") ?: selector->text;

		for (size_t j = 0; j < COUNT_OF(successors) && !selector->exclude; j++)
			if (!strcmp(name, successors[j].asked))
				say("no %s call was made; libc makes %s in its place: try -e %s", name,
				    successors[j].made, successors[j].made);
	}
}

static int run_trace(struct options *options, struct error *err)
{
	struct live live = { .watched = true };
	struct sink *sink = NULL;

	live.tally.say_notes = options_count(options, "output") || options_count(options, "summary");
	if (!live_prepare(&live, options, "syscall,process,signal", err) &&
	    !outfile_open(&live.file, options_text(options, "output"), STDERR_FILENO, OUTFILE_PRIVATE, err))
		sink = printing_open(options, live.file.fd, live.file.name, err);
	bool failed = !sink || live_run(&live, sink, err);

	if (!failed && !live.tally.events && !live.where.matcher)
		hint_at_successors(&live);
	return live_finish(&live, failed, err);
}

static void declare(struct options *options)
{
	live_declare(options);
	options_declare(options, printing_options);
}

const struct command trace_command = {
	.name = "trace",
	.summary = "Print events as they happen",
	.usage = LIVE_USAGE,
	.examples = "  ktape trace -- tar cf /dev/null /usr/include\n"
		    "  ktape trace -e 'open*,close' --failure -p 4007\n",
	.options =
		(const struct option_spec[]){ { "output", 'o', "FILE", "instead of standard error" }, { 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_trace,
};
