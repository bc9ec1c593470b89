#include "cli/live.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/capture_options.h"
#include "cli/target_options.h"
#include "ptrace/backend.h"

void live_declare(struct options *options)
{
	static const struct option_spec backend[] = { BACKEND_OPTION, { 0 } };

	options_declare(options, target_options);
	options_declare(options, capture_options);
	options_declare(options, backend);
}

static int choose_backend(struct live *live, struct error *err)
{
	const char *name = options_text(live->options, "backend") ?: getenv("KTAPE_BACKEND");
	struct error *no_bpf = &live->no_bpf;

	if (live->needs_bpf)
		return 0;
	if (name && strcmp(name, "bpf") != 0 && strcmp(name, "ptrace") != 0)
		return error_usage(err, "--backend takes bpf or ptrace, not '%s'", name);
	if (name && !strcmp(name, "bpf") && live->ptrace.injections)
		return error_usage(err,
				   "inject= and fault= need the target stopped; leave out --backend bpf");
	if (name && !strcmp(name, "bpf"))
		return 0;
	if (!name && !live->ptrace.injections) {
		if (!loader_check_privilege(no_bpf) && !loader_check_btf(no_bpf) &&
		    !loader_check_kernel(no_bpf))
			return 0;
		live->ptrace.reason = no_bpf->text;
	}
	live->target.ptrace = &live->ptrace;
	live->config.sources = ptrace_source_types;
	return 0;
}

int live_prepare(struct live *live, const struct options *options, const char *defaults, struct error *err)
{
	live->options = options;
	if (options_selection(options, "event", &live->selection, err))
		return -1;
	selection_default(&live->selection, defaults);
	live->config = capture_config_default(&live->target, &live->selection);
	live->config.awaited_probes = &live->awaited_probes;
	live->config.live = live->watched;
	if (where_read(&live->where, options, err) || target_request_read(&live->target, options, err) ||
	    choose_backend(live, err))
		return -1;
	live->config.question.where = live->where.matcher;
	if (live->where.matcher && live->watched)
		live->config.round_ns = QUIET_ROUND_NS;
	return capture_options_read(&live->config, options, err);
}

int live_guard_file(struct live *live, const struct outfile *file, struct error *err)
{
	if (!live->target.command.argv)
		return 0;
	if (outfile_is_at(file, STDERR_FILENO))
		return error_usage(err,
				   "the command's standard error would be written into %s; send the two to "
				   "different places",
				   file->name);
	live->target.command.output_to_stderr |= outfile_is_at(file, STDOUT_FILENO);
	return 0;
}

/* So that whoever waits to start a load knows when. strace has words of its own for that. */
static void announce(struct live *live)
{
	static const char text[] = "tracing has begun";
	const struct target_request *target = &live->target;
	bool shares_stderr = live->file.name &&
			     (live->file.fd == STDERR_FILENO || outfile_is_at(&live->file, STDERR_FILENO));

	if (target->as_strace || (!target->ids.count && !target->cgroup && !target->all))
		return;
	/* A line of text would spoil either of these. */
	if (shares_stderr && (options_count(live->options, "json") || (live->file.how & OUTFILE_BINARY)))
		note_add(live->capture->notes, text);
	else
		say(text);
}

static void warn_of_no_spans(const struct live *live)
{
	size_t count;
	const struct event_type *const *types = queries_types(live->capture->queries, &count);

	for (size_t i = 0; i < count; i++)
		if (types[i]->shape == SHAPE_SPAN)
			return;
	if (options_count(live->options, "duration"))
		note_add(live->capture->notes,
			 "the chosen events have no duration, so --duration leaves none; "
			 "START..END joins two probes into a span");
}

int live_run(struct live *live, struct sink *sink, struct error *err)
{
	live->capture = capture_new(&live->config);
	sink = tally_stage(&live->tally, sink);
	live->started = !capture_start(live->capture, err);
	bool failed = !live->started || outfile_begin(&live->file, err);

	if (!failed) {
		warn_of_no_spans(live);
		announce(live);
	}
	failed = failed || capture_run(live->capture, sink, err);
	sink_free(sink);
	tally_finish(&live->tally, true);
	if (failed && err->kind == ERROR_CLOSED)
		capture_await_command(live->capture);
	return failed ? -1 : 0;
}

/* Says in one line what failed, if `err` is set, and that the command runs on. Returns the exit status. */
static int say_last(const struct error *err, s32 running_pid)
{
	struct error told;

	if (!running_pid)
		return err ? say_error(err) : 0;
	if (!err || err->kind == ERROR_CLOSED) {
		say("the command still runs, as process %d", running_pid);
		return 0;
	}
	error_fill(&told, err->kind, "%s; the command still runs, as process %d", err->text, running_pid);
	return say_error(&told);
}

int live_finish(struct live *live, bool failed, const struct error *err)
{
	struct capture *capture = live->capture;
	int own = say_last(failed ? err : NULL, capture ? target_running_command(capture->target) : 0);
	bool cut_short = capture && capture_was_cut_short(capture);
	int status = live->wait_status = capture ? capture_wait_status(capture) : 0;

	status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	if (live->started && own)
		status = live->target.command.argv ? STATUS_FAILED_BESIDE_COMMAND : own;
	else if (!status)
		status = own;
	capture_free(capture);
	outfile_close(&live->file);
	outfile_await_reader(&live->file, cut_short);
	selection_free(&live->selection);
	selection_free(&live->awaited_probes);
	where_free(&live->where);
	free(live->target.ids.items);
	return status;
}
