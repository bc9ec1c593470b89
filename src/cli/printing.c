#include "cli/printing.h"

#include "cli/command.h"
#include "output/json/json_lines.h"
#include "output/text/summary.h"
#include "output/text/text.h"

const struct option_spec printing_options[] = {
	{ "json", 0, NULL, "one JSON object a line" },
	{ "summary", 's', NULL, "only a table of each thread's syscalls and probes" },
	{ "with-summary", 'S', NULL, "the events, then that table" },
	{ "duration", 0, "MS", "only events that took longer" },
	{ "failure", 0, NULL, "only calls that failed" },
	{ "time", 'T', NULL, "the clock's reading, not the time since the start" },
	{ "verbose", 'v', NULL, "every member of a structure" },
	{ 0 },
};

struct sink *printing_open(const struct options *options, int fd, const char *name, struct error *err)
{
	struct text_options text = { .full_time = options_count(options, "time"),
				     .verbose = options_count(options, "verbose"),
				     .colour = wants_colour(fd) };
	bool json = options_count(options, "json"), with_summary = options_count(options, "with-summary");
	bool summary = with_summary || options_count(options, "summary");
	struct sink *sink = NULL;

	if (json && summary) {
		error_fill(err, ERROR_USAGE, "the summary is a text table; leave out --json or the summary");
		return NULL;
	}
	if (with_summary || !summary)
		sink = json ? json_lines_new(fd, name) : text_new(fd, name, &text);
	if (summary)
		sink = sink ? sink_tee(sink, summary_new(fd, name)) : summary_new(fd, name);
	return sink;
}
