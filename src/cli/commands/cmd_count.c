#include <inttypes.h>
#include <unistd.h>

#include "analyze/count/runqueue_waits.h"
#include "base/clock.h"
#include "base/stream.h"
#include "cli/live.h"
#include "cli/recording.h"
#include "output/count/count_output.h"

#define DEFAULT_EVENTS "syscall"
#define INTERVAL_MIN_NS NS_PER_MS
#define ROWS_MAX 10000000

struct count_job {
	struct count_request request;
	struct arena names;
	u64 row_limit;
	bool json;
	struct stream out;
	struct recording *recording; /* NULL for a live target */
};

static int add_key(struct count_job *job, const char *name, size_t size, struct error *err)
{
	struct count_request *request = &job->request;
	const char *copy = arena_copy(&job->names, name, size);

	for (u32 i = 0; i < request->by_count; i++)
		if (!strcmp(request->by[i], copy))
			return 0;
	if (request->by_count == COUNT_KEYS_MAX)
		return error_usage(err, "--by takes at most %d fields", COUNT_KEYS_MAX);
	request->by[request->by_count++] = copy;
	return 0;
}

static int read_keys(struct count_job *job, const struct options *options, struct error *err)
{
	static const char between[] = ", \t\r\n";
	const char *list;

	for (size_t at = 0; (list = options_next(options, "by", &at));) {
		for (size_t size; (size = strcspn(list += strspn(list, between), between)); list += size)
			if (add_key(job, list, size, err))
				return -1;
	}
	return options_count(options, "by") ? 0 : add_key(job, "event", strlen("event"), err);
}

static int read_job(struct count_job *job, const struct options *options, struct error *err)
{
	struct count_request *request = &job->request;

	job->json = options_count(options, "json");
	request->sum = options_text(options, "sum");
	request->hist = options_text(options, "hist");
	if (options_count(options, "sum") > 1 || options_count(options, "hist") > 1)
		return error_usage(err, "give at most one --sum and one --hist");
	if (read_keys(job, options, err) ||
	    options_number(options, "max-keys", 1, ROWS_MAX, &job->row_limit, err) ||
	    options_time(options, "interval", NS_PER_S, &request->interval_ns, err))
		return -1;
	if (options_count(options, "interval") && request->interval_ns < INTERVAL_MIN_NS)
		return error_usage(err, "--interval must be at least 1ms");
	return 0;
}

static int print_table(void *context, const struct count_table *table, struct error *err)
{
	struct count_job *job = context;

	if (job->recording)
		progress_give_way(&job->recording->progress);
	if (job->json)
		count_json_add(&job->out.buf, table);
	else
		count_text_add(&job->out.buf, table);
	return stream_flush(&job->out, err);
}

static void say_unjudged(const struct where *where)
{
	u64 count = where->matcher ? matcher_unjudged(where->matcher) : 0;

	if (count)
		say("%" PRIu64
		    " of the counted events may not match: a value that --where needs was cut or unreadable",
		    count);
}

static int count_recording(struct count_job *job, struct options *options, struct error *err)
{
	static const char *const live_only[] = { "cgroup",    "all",	  "duration-limit",
						 "frequency", "min-wait", NULL };
	struct recording recording;

	if (options_refuse(options, live_only, "a live target; leave it out with a recording", err))
		return -1;
	struct sink *sink = counts_sink(counts_new(&job->request, job->row_limit, print_table, job));
	bool failed = recording_open_operand(&recording, options, err) ||
		      recording_choose(&recording, options, err);

	job->recording = &recording;
	recording.prints = job->request.interval_ns;
	if (selection_names_group(&recording.selection, "runqueue"))
		recording.derive = runqueue_waits_new;
	failed = failed || recording_run(&recording, sink, err);
	if (!failed)
		say_unjudged(&recording.where);
	sink_free(sink);
	recording_close(&recording);
	job->recording = NULL;
	return failed ? -1 : 0;
}

static int count_target(struct count_job *job, struct options *options, struct error *err)
{
	struct live live = { .tally.say_notes = true };

	if (options_count(options, "from") || options_count(options, "to"))
		return error_usage(
			err, "--from and --to are for a recording; for a live target, give --duration-limit");
	bool failed = live_prepare(&live, options, DEFAULT_EVENTS, err);

	if (!failed) {
		struct counts *counts = counts_new(&job->request, job->row_limit, print_table, job);

		/* Rows of JSON must not be mixed with what the command prints. */
		live.target.command.output_to_stderr = job->json;
		live.config.round_ns = QUIET_ROUND_NS;
		live.config.event_stacks = count_request_has_stack(&job->request);
		live.config.question.count = &job->request;
		live.config.counts = counts_kernel_sink(counts);
		failed = live_run(&live, counts_sink(counts), err);
	}
	if (!failed)
		say_unjudged(&live.where);
	return live_finish(&live, failed, err);
}

static int run_count(struct options *options, struct error *err)
{
	struct count_job job = { .row_limit = COUNT_ROWS_DEFAULT,
				 .out = { .fd = STDOUT_FILENO, .name = "standard output" } };
	int status = read_job(&job, options, err);

	if (!status)
		status = recording_is_named(options) ? count_recording(&job, options, err)
						     : count_target(&job, options, err);
	arena_free(&job.names);
	buffer_free(&job.out.buf);
	return status;
}

static void declare(struct options *options)
{
	live_declare(options);
	recording_declare(options);
}

const struct command count_command = {
	.name = "count",
	.summary = "Count, sum and plot events in the kernel, or from a recording",
	.usage = LIVE_USAGE " | -i FILE",
	.examples = "  ktape count -- make\n"
		    "  ktape count -e read --where 'count >= 4k' --by comm,fd_path --sum bytes -p 4007\n"
		    "  ktape count -e runqueue --hist dur --interval 1s -a\n"
		    "  ktape count -e openat --where errno --by errno,filename -i trace.ktape\n",
	.options =
		(const struct option_spec[]){
			{ "by", 0, "FIELD,...", "a row for each of their values (event); stack is one too" },
			{ "sum", 0, "FIELD", "add it up" },
			{ "hist", 0, "FIELD", "plot it, with percentiles" },
			{ "interval", 0, "TIME", "print and start again this often" },
			{ "max-keys", 0, "N", "rows past this many go into one (50000)" },
			{ "json", 0, NULL, "one JSON object a row" },
			{ "input", 'i', "FILE", "read a recording, in place of a target" },
			{ "event", 'e', "SELECTOR,...", "what to count (syscall; in a recording, all)" },
			{ "stacks", 'k' }, /* --by stack does that */
			{ 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_count,
};
