#include <unistd.h>

#include "base/stream.h"
#include "cli/outfile.h"
#include "cli/recording.h"
#include "output/diff/diff_output.h"

#define TERMINAL_ROWS 6
#define PAGE_ROWS 1000

struct comparison {
	struct recording recordings[SIDE_COUNT];
	struct outfile file;
	struct diff_style style;
	void (*add)(struct buffer *out, const struct diff *diff, const struct diff_style *style);
};

static int choose_output(struct comparison *self, const struct options *options, struct error *err)
{
	const char *page = options_text(options, "html"), *suffix = page ? strrchr(page, '.') : NULL;
	bool json = options_count(options, "json"), all = options_count(options, "all");
	u64 limit = page ? PAGE_ROWS : json || all ? UINT32_MAX : TERMINAL_ROWS;

	if (page && json)
		return error_usage(err, "give only one of --json and --html");
	if (suffix && !strcmp(suffix, ".ktape"))
		return error_usage(err,
				   "--html names the page to write; give ktape diff BEFORE AFTER --html OUT");
	if (options_number(options, "limit", 1, UINT32_MAX, &limit, err))
		return -1;
	self->add = page ? diff_html_add : json ? diff_json_add : diff_text_add;
	self->style = (struct diff_style){ .limit = limit,
					   .with_noise = all,
					   .colour = wants_colour(STDOUT_FILENO) };
	return 0;
}

/* With one file bare and one behind -i, it would not be plain which is the earlier. */
static int open_recordings(struct comparison *self, const struct options *options, struct error *err)
{
	unsigned inputs = options_count(options, "input");
	const char *paths[SIDE_COUNT];
	size_t at = 0;

	if (inputs + (unsigned)options->operand_count != SIDE_COUNT || inputs == 1)
		return error_usage(err,
				   "give two recordings, both bare or both with -i: ktape diff BEFORE AFTER");
	for (size_t side = 0; side < SIDE_COUNT; side++)
		paths[side] = inputs ? options_next(options, "input", &at) : options->operands[side];
	if (!strcmp(paths[BEFORE], "-") && !strcmp(paths[AFTER], "-"))
		return error_usage(err, "only one of the recordings can come from standard input");
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		if (recording_open(&self->recordings[side], paths[side], err) ||
		    recording_choose(&self->recordings[side], options, err))
			return -1;
	}
	return 0;
}

static int read_run(struct diff_run *run, struct recording *recording, struct error *err)
{
	/* The report applies it itself. */
	recording->filter = (struct filter){ 0 };
	if (recording_run(recording, &run->sink, err))
		return -1;
	run->name = recording->name;
	report_conclude(run->report, reader_report(recording->reader)->cut);
	if (!run->report->event_count)
		return error_set(err, "%s has no events to compare", recording->name);
	return 0;
}

static int compare(struct comparison *self, struct error *err)
{
	struct diff *diff = diff_new(&self->recordings->filter);
	struct stream out = { .fd = self->file.fd, .name = self->file.name };
	bool failed = read_run(&diff->runs[BEFORE], &self->recordings[BEFORE], err) ||
		      read_run(&diff->runs[AFTER], &self->recordings[AFTER], err);

	if (!failed) {
		diff_compare(diff);
		self->add(&out.buf, diff, &self->style);
		failed = outfile_begin(&self->file, err) || stream_flush(&out, err);
	}
	buffer_free(&out.buf);
	diff_free(diff);
	return failed ? -1 : 0;
}

static int run_diff(struct options *options, struct error *err)
{
	struct comparison self = { 0 };
	bool failed = choose_output(&self, options, err) || open_recordings(&self, options, err) ||
		      outfile_open(&self.file, options_text(options, "html"), STDOUT_FILENO, OUTFILE_PRIVATE,
				   err) ||
		      outfile_check_distinct(&self.file, self.recordings[BEFORE].fd, err) ||
		      outfile_check_distinct(&self.file, self.recordings[AFTER].fd, err) ||
		      compare(&self, err);

	outfile_close(&self.file);
	for (size_t side = 0; side < SIDE_COUNT; side++)
		recording_close(&self.recordings[side]);
	return failed ? -1 : 0;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "Say what took more or less time in a second recording",
	.usage = "[OPTION...] BEFORE AFTER",
	.examples =
		"  ktape diff web1.ktape web2.ktape\n  ktape diff web1.ktape web2.ktape --html diff.html\n",
	.options =
		(const struct option_spec[]){
			{ "json", 0, NULL, "print one JSON object" },
			{ "html", 'o', "OUT", "write one page, with a differential flame graph" },
			{ "all", 0, NULL, "show the changes that are within noise too" },
			{ "limit", 'n', "N", "rows in each view (6, or 1000 in a page)" },
			{ "input", 'i', "FILE", "twice, in place of BEFORE and AFTER" },
			{ 0 } },
	.declare = recording_declare,
	.run = run_diff,
};
