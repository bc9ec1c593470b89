#include <unistd.h>

#include "base/stream.h"
#include "cli/outfile.h"
#include "cli/recording.h"
#include "output/report/report_html.h"
#include "output/report/report_tables.h"

#define TERMINAL_ROWS 10
#define PAGE_ROWS 1000

/* The page is for sending on, so it gets the recording's name without its directory. */
static void add_page(struct buffer *out, struct page_events *events, const struct recording *recording,
		     u64 limit)
{
	const char *slash = strrchr(recording->name, '/');
	const char *name = slash ? slash + 1 : recording->name;

	report_html_add(out, events,
			&(struct page_request){
				.file = recording->fd == STDIN_FILENO ? "FILE" : name,
				.is_filtered = recording->filter.where,
				.rows = limit,
			});
}

static int write_report(struct recording *recording, struct outfile *file, bool html, u64 limit,
			struct error *err)
{
	struct filter part = recording->filter;

	/* The report chooses the threads and the time itself, from the events that match. */
	part.where = NULL;
	recording->filter = (struct filter){ .where = recording->filter.where };
	struct report *report = report_new(&part);
	struct page_events *events = html ? page_events_new(report, PAGE_SPANS_MAX) : NULL;
	struct stream out = { .fd = file->fd, .name = file->name };

	int failed = recording_run(recording, html ? &events->sink : &report->sink, err);

	if (!failed) {
		report_conclude(report, reader_report(recording->reader)->cut);
		if (!report->event_count && report->why->timeline->event_count)
			say("no event is of those threads and that time; --from and --to count from the "
			    "start");
		if (html)
			add_page(&out.buf, events, recording, limit);
		else
			report_text_add(&out.buf, report, limit, wants_colour(file->fd));
		failed = outfile_begin(file, err) || stream_flush(&out, err);
	}
	buffer_free(&out.buf);
	sink_free(html ? &events->sink : NULL);
	sink_free(&report->sink);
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
	struct recording recording = { 0 };
	struct outfile file = { 0 };
	int failed = options_number(options, "limit", 1, UINT32_MAX, &limit, err) ||
		     recording_open_operand(&recording, options, err) ||
		     recording_choose(&recording, options, err) ||
		     outfile_open(&file, page, STDOUT_FILENO, OUTFILE_PRIVATE, err) ||
		     outfile_check_distinct(&file, recording.fd, err) ||
		     write_report(&recording, &file, page, limit, err);

	outfile_close(&file);
	recording_close(&recording);
	return failed ? -1 : 0;
}

const struct command report_command = {
	.name = "report",
	.summary = "Sum up a recording, in the terminal or as a page with a timeline",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape report\n  ktape report server.ktape --html server.html\n"
		    "  ktape report server.ktape --from 1.5s --to 2s --html part.html\n",
	.options =
		(const struct option_spec[]){
			{ "html", 'o', "OUT", "write one page that needs no network" },
			{ "limit", 'n', "N", "rows in each table (10, or 1000 in a page)" },
			WHERE_OPTION,
			{ 0 } },
	.declare = recording_declare,
	.run = run_report,
};
