#include <unistd.h>

#include "cli/recording.h"
#include "output/why/why_text.h"

#define SCREEN_LINES 40
#define SLOWEST_MAX 100

static int read_request(const struct options *options, struct selection *spans, struct why_request *request,
			struct error *err)
{
	u64 port = 0, count = 0;

	if (options_selection(options, "span", spans, err))
		return -1;
	request->spans = options_count(options, "span") ? spans : NULL;
	selection_default(spans, "*:*");
	if (options_number(options, "port", 1, UINT16_MAX, &port, err) ||
	    options_number(options, "slowest", 1, SLOWEST_MAX, &count, err))
		return -1;
	request->requests = options_count(options, "requests");
	request->port = (u16)port;
	request->slowest = count;
	if (request->spans && (request->requests || port))
		return error_usage(err, "--span explains calls, and --%s requests; choose one",
				   port ? "port" : "requests");
	return 0;
}

/* The options choose what is explained. A chain may lead to any thread and time, so every event is read. */
static void take_choice(struct recording *recording, struct why_request *request)
{
	request->pids = recording->filter.pids;
	request->tids = recording->filter.tids;
	request->from_ns = recording->filter.from_ns;
	request->to_ns = recording->filter.to_ns;
	recording->filter = (struct filter){ 0 };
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
		     recording_open_operand(&recording, options, err) ||
		     recording_choose(&recording, options, err);

	take_choice(&recording, &request);
	struct why *why = why_new(&request);

	failed = failed || recording_run(&recording, &why->sink, err);
	why->cut = !failed && reader_report(recording.reader)->cut;
	failed = failed || why_answer(why, err) || print_answer(options, why, err);
	sink_free(&why->sink);
	recording_close(&recording);
	selection_free(&spans);
	return failed ? -1 : 0;
}

const struct command why_command = {
	.name = "why",
	.summary = "Explain where the time went, as chains of who waited for whom",
	.usage = "[OPTION...] [FILE]",
	.examples = "  ktape record -- make -j8 && ktape why\n"
		    "  ktape why server.ktape --requests --slowest 10\n"
		    "  ktape why server.ktape --tid 4242 --from 1.5s --to 2s\n"
		    "  ktape why --span fsync,fdatasync --slowest 5 --json\n",
	.options =
		(const struct option_spec[]){
			{ "pid", 'p', "PID,...", "these processes, not the command" },
			{ "tid", 't', "TID,...", "these threads' time" },
			{ "requests", 0, NULL, "the requests to each port, and the slowest of them" },
			{ "port", 0, "N", "only the requests to this port" },
			{ "span", 0, "SELECTOR,...", "the slowest of these calls or probe spans" },
			{ "slowest", 0, "N", "how many spans or requests (3)" },
			{ "all", 0, NULL, "every cause and whole stacks, not one screen" },
			{ "json", 0, NULL, "as one JSON object" },
			{ 0 } },
	.declare = recording_declare,
	.run = run_why,
};
