#include <unistd.h>

#include "base/stream.h"
#include "cli/outfile.h"
#include "cli/recording.h"
#include "output/report/report_tables.h"

#define TERMINAL_ROWS 10
#define PAGE_ROWS 100

static int write_report(const struct report *report, struct outfile *file, bool html, u64 limit,
			struct error *err)
{
	struct stream out = { .fd = file->fd, .name = file->name };

	if (html)
		report_html_add(&out.buf, report, limit);
	else
		report_text_add(&out.buf, report, limit, wants_colour(file->fd));
	int failed = outfile_begin(file, err) || stream_flush(&out, err);

	buffer_free(&out.buf);
	return failed ? -1 : 0;
}

static int run_report(struct options *options, struct error *err)
{
	const char *page = options_text(options, "html");
	u64 limit = page ? PAGE_ROWS : TERMINAL_ROWS;
	const char *suffix = page ? strrchr(page, '.') : NULL;

	if (suffix && !strcmp(suffix, ".ktape"))
		return error_usage(err, "--html names the page to write; give ktape report %s --html OUT",
				   page);
	struct report *report = report_new(page);
	struct recording recording = { 0 };
	struct outfile file = { 0 };
	int failed = options_number(options, "limit", 1, UINT32_MAX, &limit, err) ||
		     recording_open_operand(&recording, options, err) ||
		     outfile_open(&file, page, STDOUT_FILENO, OUTFILE_PRIVATE, err) ||
		     outfile_check_distinct(&file, recording.fd, err) ||
		     recording_run(&recording, &report->sink, err) ||
		     write_report(report, &file, page, limit, err);

	outfile_close(&file);
	recording_close(&recording);
	sink_free(&report->sink);
	return failed ? -1 : 0;
}

const struct command report_command = {
	.name = "report",
	.summary = "Sum up a recording, in the terminal or as a page",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape report\n  ktape report server.ktape --html server.html\n",
	.options =
		(const struct option_spec[]){
			{ "html", 'o', "OUT", "write one page that needs no network" },
			{ "limit", 'n', "N", "rows in each table (10, or 100 in a page)" },
			{ 0 } },
	.run = run_report,
};
