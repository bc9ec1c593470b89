#include <unistd.h>

#include "base/clock.h"
#include "cli/recording.h"
#include "output/why/why_text.h"

#define SCREEN_LINES 40
#define DEFAULT_SPANS 3
#define SPANS_MAX 100

static int read_request(const struct options *options, struct selection *spans, struct why_request *request,
			struct error *err)
{
	u64 tid = 0, count = DEFAULT_SPANS;
	const char *list;

	for (size_t at = 0; (list = options_next(options, "span", &at));) {
		request->spans = spans;
		if (selection_add(spans, list, err))
			return -1;
	}
	selection_default(spans, "*:*");
	if (options_number(options, "tid", 1, INT32_MAX, &tid, err) ||
	    options_number(options, "slowest", 1, SPANS_MAX, &count, err) ||
	    recording_range_read(options, &request->from_ns, &request->to_ns, err))
		return -1;
	if (options_count(options, "slowest") && !request->spans)
		return error_usage(err, "--slowest counts spans; choose them with --span");
	request->tid = (s32)tid;
	request->span_count = count;
	return 0;
}

static int print_answer(const struct options *options, const struct why *why, struct error *err)
{
	struct why_style style = { .lines = options_count(options, "all") ? 0 : SCREEN_LINES,
				   .colour = wants_colour(STDOUT_FILENO) };
	struct buffer text = { 0 };

	if (options_count(options, "json"))
		why_json_add(&text, why);
	else
		why_text_add(&text, why, &style);
	return print_buffer(&text, err);
}

static int run_why(struct options *options, struct error *err)
{
	struct why_request request = { 0 };
	struct recording recording = { 0 };
	struct selection spans = { 0 };
	int failed = read_request(options, &spans, &request, err) ||
		     recording_open_operand(&recording, options, err);
	struct why *why = why_new(&request);

	failed = failed || recording_run(&recording, &why->sink, err) || why_answer(why, err) ||
		 print_answer(options, why, err);
	sink_free(&why->sink);
	recording_close(&recording);
	selection_free(&spans);
	return failed ? -1 : 0;
}

static void declare(struct options *options)
{
	options_declare(options, recording_range_options);
}

const struct command why_command = {
	.name = "why",
	.summary = "Explain where the time went, as chains of who waited for whom",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape record -- make -j8 && ktape why\n"
		    "  ktape why server.ktape --tid 4242 --from 1.5s --to 2s\n"
		    "  ktape why --span fsync,fdatasync --slowest 5 --json\n",
	.options =
		(const struct option_spec[]){
			{ "tid", 't', "TID", "this thread's time, not the command's" },
			{ "span", 0, "SELECTOR,...", "the slowest of these calls or probe spans" },
			{ "slowest", 0, "N", "how many spans (3)" },
			{ "all", 0, NULL, "every cause and whole stacks, not one screen" },
			{ "json", 0, NULL, "as one JSON object" },
			{ 0 } },
	.declare = declare,
	.run = run_why,
};
