#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/live.h"
#include "cli/qualifiers.h"
#include "output/strace/strace.h"
#include "output/strace/strace_paths.h"
#include "output/strace/strace_summary.h"

#define COLUMN_MAX 1000
#define DATA_SZ_MAX (1 << 20) /* that is kept of one buffer, whatever -s says */

/* Known, so that they are refused by name. Each needs the target stopped, or has no meaning without that. */
static const struct option_spec refused[] = {
	{ "detach-on", 'b', "SYSCALL" },
	{ "daemonize", 'D' },
	{ "interruptible", 'I', "WHEN" },
	{ "summary-syscall-overhead", 'O', "TIME" },
	{ 0 },
};

struct strace_job {
	struct live live;
	struct qualifiers qualifiers;
	struct where paths; /* -P alone, for injections */
	ARRAY(char *) environment;
	ARRAY(s32) attached;
	u64 string_limit;
};

static int check_usage(const struct options *options, struct error *err)
{
	bool only_summary = options_count(options, "summary-only"), both = options_count(options, "summary");

	for (const struct option_spec *spec = refused; spec->name; spec++)
		if (options_count(options, spec->name))
			return error_usage(err,
					   "-%c (--%s) is for a tracer that stops its target; leave it out",
					   spec->letter, spec->name);
	if (only_summary && both)
		return error_usage(err, "-c and -C are mutually exclusive");
	if ((only_summary || both) && options_count(options, "follow-forks") > 1 &&
	    options_count(options, "output"))
		return error_usage(err, "(-c or -C) and -ff are mutually exclusive");
	return 0;
}

/* Adds what is in `choices`, each of which follows " || ", as a condition on syscalls. */
static int add_condition(struct where *where, struct buffer *choices, struct error *err)
{
	char *text = memory_format("event !~ \"syscall:*\"%s", buffer_text(choices));
	int failed = expression_add(&where->expression, text, NULL, err);

	free(text);
	return failed;
}

static int read_outcomes(struct strace_job *job, const struct options *options, struct error *err)
{
	unsigned outcomes = job->qualifiers.outcomes;
	struct buffer choices = { 0 };

	for (size_t i = 0; i < options->given.count; i++) {
		if (!strcmp(options->given.items[i].name, "successful-only"))
			outcomes = OUTCOME_SUCCESSFUL;
		if (!strcmp(options->given.items[i].name, "failed-only"))
			outcomes = OUTCOME_FAILED;
	}
	if (outcomes == OUTCOME_ANY)
		return 0;
	if (outcomes & OUTCOME_SUCCESSFUL)
		buffer_add_text(&choices, " || ret != null && !errno");
	if (outcomes & OUTCOME_FAILED)
		buffer_add_text(&choices, " || errno");
	if (outcomes & OUTCOME_UNFINISHED)
		buffer_add_text(&choices, " || ret == null && !unfinished");
	int failed = add_condition(&job->live.where, &choices, err);

	buffer_free(&choices);
	return failed;
}

static void add_path(struct buffer *choices, const char *path)
{
	buffer_add_text(choices, " || any_path == ");
	expression_quote(choices, path);
}

static int read_paths(struct strace_job *job, const struct options *options, struct error *err)
{
	struct buffer choices = { 0 };
	const char *path;

	for (size_t at = 0; (path = options_next(options, "trace-path", &at));) {
		char *resolved = realpath(path, NULL);

		add_path(&choices, path);
		if (resolved && strcmp(resolved, path) != 0)
			add_path(&choices, resolved);
		free(resolved);
	}
	bool failed = choices.size &&
		      (add_condition(&job->live.where, &choices, err) ||
		       add_condition(&job->paths, &choices, err) || where_read(&job->paths, options, err));

	job->qualifiers.injections.paths = job->paths.matcher;
	buffer_free(&choices);
	return failed ? -1 : 0;
}

static int read_target(struct strace_job *job, struct options *options, struct error *err)
{
	struct target_request *target = &job->live.target;
	bool follow = options_count(options, "follow-forks");
	const char *entry;

	buffer_printf(&job->qualifiers.selectors, "%sprocess:exec,process:exit,signal",
		      follow ? "process:fork," : "");
	job->live.ptrace = (struct ptrace_request){
		.injections = job->qualifiers.injections.rules.count ? &job->qualifiers.injections : NULL,
		.insists_on_filter = options_count(options, "seccomp-bpf"),
		.skips_descriptors = !job->qualifiers.fds && !options_count(options, "trace-path"),
		.skips_endpoints = !(job->qualifiers.fds & FDS_SOCKET),
	};
	if (live_prepare(&job->live, options, buffer_text(&job->qualifiers.selectors), err))
		return -1;
	for (size_t at = 0; (entry = options_next(options, "env", &at));)
		array_push(&job->environment, (char *)entry);
	array_push(&job->environment, NULL);
	for (size_t i = 0; i < target->ids.count; i++) {
		target->ids.items[i].whole_process = follow;
		array_push(&job->attached, target->ids.items[i].id);
	}
	target->as_strace = true;
	target->alone = !follow;
	target->command.environment = job->environment.items;
	target->command.user = options_text(options, "user");
	return 0;
}

static bool dumps_data(const struct qualifiers *qualifiers)
{
	return !fd_choice_is_empty(&qualifiers->reads) || !fd_choice_is_empty(&qualifiers->writes);
}

/* How much of each call is copied and decoded. */
static int read_depth(struct strace_job *job, const struct options *options, struct error *err)
{
	struct qualifiers *qualifiers = &job->qualifiers;
	struct capture_config *config = &job->live.config;

	job->string_limit = config->data_sz;
	if (options_size(options, "string-limit", 0, INT32_MAX, &job->string_limit, err))
		return -1;
	config->data_sz = dumps_data(qualifiers) ? DATA_SZ_MAX : (u32)MIN(job->string_limit, DATA_SZ_MAX);
	config->environment = call_set_has(&qualifiers->unabridged, "execve");
	qualifiers->depths.with_ip = options_count(options, "instruction-pointer");
	config->call_depths =
		qualifiers->has_depths || qualifiers->depths.with_ip ? &qualifiers->depths : NULL;
	return 0;
}

static int read_style(struct value_style *style, const struct options *options, struct error *err)
{
	const char *constants = options_text(options, "const-print-style"), *hex;

	if (constants && !strcmp(constants, "raw"))
		style->constants = CONSTANTS_RAW;
	else if (constants && !strcmp(constants, "verbose"))
		style->constants = CONSTANTS_BOTH;
	else if (constants && strcmp(constants, "abbrev") != 0)
		return error_usage(err, "-X takes raw, abbrev or verbose, not '%s'", constants);
	if (options_count(options, "hex"))
		style->hex = options_count(options, "hex") > 1 ? HEX_ALWAYS : HEX_IF_BINARY;
	for (size_t at = 0; (hex = options_next(options, "strings-in-hex", &at));) {
		if (!strcmp(hex, "none"))
			style->hex = HEX_NEVER;
		else if (!strcmp(hex, "non-ascii-chars"))
			style->hex = HEX_ESCAPES;
		else if (!strcmp(hex, "non-ascii"))
			style->hex = HEX_IF_BINARY;
		else if (!*hex || !strcmp(hex, "all"))
			style->hex = HEX_ALWAYS;
		else
			return error_usage(
				err,
				"--strings-in-hex takes none, non-ascii-chars, non-ascii or all, not '%s'",
				hex);
	}
	return 0;
}

static bool has_file_for_each_thread(const struct options *options)
{
	return options_count(options, "output") &&
	       (options_count(options, "follow-forks") > 1 || options_count(options, "output-separately"));
}

static int open_output(struct strace_job *job, const struct options *options, struct error *err)
{
	const char *path = options_text(options, "output");
	bool piped = path && (*path == '|' || *path == '!');

	if (piped && has_file_for_each_thread(options))
		return error_usage(err, "piping the output and -ff are mutually exclusive");
	if (piped)
		return outfile_open_pipe(&job->live.file, path + 1, err);
	return outfile_open(&job->live.file, has_file_for_each_thread(options) ? NULL : path, STDERR_FILENO,
			    options_count(options, "output-append-mode") ? OUTFILE_APPEND : 0, err);
}

static struct sink *open_lines(struct strace_job *job, const struct options *options, struct error *err)
{
	bool to_file = options_count(options, "output"), separate = has_file_for_each_thread(options);
	const struct qualifiers *qualifiers = &job->qualifiers;
	size_t target_count = job->attached.count + !!job->live.target.command.argv;
	u64 column = 40;

	if (options_number(options, "columns", 0, COLUMN_MAX, &column, err))
		return NULL;
	struct strace_options chosen = {
		.style = { .strace = true,
			   .paths = qualifiers->fds & FDS_PATH,
			   .endpoints = qualifiers->fds & FDS_SOCKET,
			   .devices = qualifiers->fds & FDS_DEVICE,
			   .limit = (u32)job->string_limit,
			   .cuts_data = dumps_data(qualifiers), },
		.file_prefix = separate ? options_text(options, "output") : NULL,
		.append = options_count(options, "output-append-mode"),
		.tid_column = options_count(options, "always-show-pid") ||
			      (to_file && !separate && (!job->live.target.alone || target_count > 1)),
		.clock = options_count(options, "absolute-timestamps"),
		.relative = options_count(options, "relative-timestamps"),
		.durations = options_count(options, "syscall-times"),
		.say_attached = !(qualifiers->quiet & QUIET_ATTACH) && (!to_file || job->attached.count),
		.say_exits = !(qualifiers->quiet & QUIET_EXIT),
		.say_superseded = !(qualifiers->quiet & QUIET_THREAD_EXECVE),
		.numbers = options_count(options, "syscall-number"),
		.addresses = qualifiers->depths.with_ip,
		.task_names = qualifiers->task_names,
		.unabridged = qualifiers->has_unabridged ? &qualifiers->unabridged : NULL,
		.dumped_reads = qualifiers->reads,
		.dumped_writes = qualifiers->writes,
		.column = (u32)column,
		.signals = job->qualifiers.signals,
		.attached = job->attached.items,
		.attached_count = job->attached.count,
	};

	if (read_style(&chosen.style, options, err))
		return NULL;
	return strace_new(job->live.file.fd, job->live.file.name, &chosen);
}

static struct sink *open_sink(struct strace_job *job, const struct options *options, struct error *err)
{
	const struct outfile *file = &job->live.file;
	struct sink *summary = NULL, *sink = NULL;

	if ((options_count(options, "summary-only") || options_count(options, "summary")) &&
	    !(summary = strace_summary_new(file->fd, file->name, options_text(options, "summary-sort-by"),
					   err)))
		return NULL;
	if (!options_count(options, "summary-only") && !(sink = open_lines(job, options, err))) {
		sink_free(summary);
		return NULL;
	}
	if (summary)
		sink = sink ? sink_tee(sink, summary) : summary;
	return options_count(options, "trace-path") ? strace_paths_new(sink, job->live.where.matcher) : sink;
}

/* Whoever waits for strace sees the death that the command died. */
static void die_by(int fatal)
{
	sigset_t set;

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	(void)signal(fatal, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, fatal);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	(void)raise(fatal);
}

static int run_strace(struct options *options, struct error *err)
{
	struct strace_job job = { .live = { .watched = true, .tally.say_notes = true } };
	struct sink *sink = NULL;

	if (!check_usage(options, err) && !qualifiers_read(&job.qualifiers, options, err) &&
	    !read_outcomes(&job, options, err) && !read_paths(&job, options, err) &&
	    !read_target(&job, options, err) && !read_depth(&job, options, err) &&
	    !open_output(&job, options, err))
		sink = open_sink(&job, options, err);
	bool failed = !sink || live_run(&job.live, sink, err);
	bool own_fault = failed && !error_is_from_reader(err);
	int status = live_finish(&job.live, failed, err);

	free(job.environment.items);
	free(job.attached.items);
	where_free(&job.paths);
	qualifiers_free(&job.qualifiers);
	if (!own_fault && WIFSIGNALED(job.live.wait_status))
		die_by(WTERMSIG(job.live.wait_status));
	return own_fault && status ? STATUS_FAILURE : status;
}

static void declare(struct options *options)
{
	options_declare(options, refused);
}

const struct command strace_command = {
	.name = "strace",
	.summary = "Print syscalls with strace's flags and line format",
	.usage = "[OPTION...] [--] COMMAND... | -p PID",
	.examples = "  ktape strace -f -y -e trace=%file,%network -- git fetch\n"
		    "  ktape strace -c -p 4007\n",
	.options =
		(const struct option_spec[]){
			{ "pid", 'p', "PID,...", "running threads; with -f, their processes" },
			{ "follow-forks", 'f', NULL, "threads and children too; twice, each to FILE.TID" },
			{ "output", 'o', "FILE", "instead of standard error; '|COMMAND' pipes" },
			{ "output-append-mode", 'A', NULL, "keep what FILE holds" },
			{ "expression", 'e', "EXPR",
			  "[trace=][!]CALL,%CLASS,/REGEX; signal= status= read= write= abbrev= verbose= "
			  "raw=" },
			{ "trace-path", 'P', "PATH", "only calls on this file" },
			{ "successful-only", 'z', NULL, "only calls that succeeded" },
			{ "failed-only", 'Z', NULL, "only calls that failed" },
			{ "summary-only", 'c', NULL, "only a table of counts and times" },
			{ "summary", 'C', NULL, "the calls, then that table" },
			{ "summary-sort-by", 'S', "KEY", "time, calls, errors, name or nothing" },
			{ "summary-wall-clock", 'w', NULL,
			  "times from entry to exit, as they always are here" },
			{ "string-limit", 's', "SIZE", "bytes shown of each buffer (32)" },
			{ "const-print-style", 'X', "STYLE",
			  "constants as names (abbrev), numbers (raw) or both (verbose)" },
			{ "always-show-pid", 0, NULL, "also where there is only one thread" },
			{ "syscall-number", 'n', NULL, "the number of each call" },
			{ "instruction-pointer", 'i', NULL, "the address from which it was made" },
			{ "decode-pids", 'Y', "comm", "the name behind each pid", .value_is_optional = true },
			{ "absolute-timestamps", 't', NULL,
			  "the time; twice in microseconds; thrice since 1970" },
			{ "relative-timestamps", 'r', NULL, "the time since the line before" },
			{ "syscall-times", 'T', NULL, "how long each call took" },
			{ "decode-fds", 'y', "SET", "name descriptors; twice, sockets and devices too",
			  .value_is_optional = true },
			{ "hex", 'x', NULL, "strings that are not text in hex; twice, all" },
			{ "strings-in-hex", 0, "WHICH", "all, non-ascii, non-ascii-chars or none",
			  .value_is_optional = true },
			{ "no-abbrev", 'v', NULL, "whole structures, and the environment" },
			{ "stacks", 'k', NULL, "the stack of each call" },
			{ "quiet", 'q', "SET", "no word of attaching; twice, nor of exits",
			  .value_is_optional = true },
			{ "columns", 'a', "COLUMN", "where results start (40)" },
			{ "user", 'u', "NAME", "run the command as this user" },
			{ "env", 'E', "NAME[=VALUE]", "set or remove a variable for the command" },
			{ "buffer-size", 0, "SIZE",
			  "of each group's ring, for all CPUs; it scales the spool too" },
			{ "output-separately" },
			BACKEND_OPTION,
			{ "inject", 0, "SET:ACTION...",
			  "error=, retval=, signal=, delay_enter=, delay_exit=, when=" },
			{ "fault", 0, "SET[:error=E]", "make these calls fail, by default with ENOSYS" },
			{ "seccomp-bpf" },
			{ "trace", 0, "SET" },
			{ "signal", 0, "SET" },
			{ "status", 0, "SET" },
			{ "read", 0, "SET" },
			{ "write", 0, "SET" },
			{ "abbrev", 0, "SET" },
			{ "verbose", 0, "SET" },
			{ "raw", 0, "SET" },
			{ "silence", 0, "SET" },
			{ "string-size", 0, "SIZE" },
			{ 0 } },
	.declare = declare,
	.runs_command = true,
	.fails_as_strace = true,
	.run = run_strace,
};
