#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/proc.h"
#include "base/stream.h"
#include "cli/live.h"
#include "cli/target_options.h"
#include "cli/top/stack_peek.h"
#include "output/top/top_screen.h"
#include "output/top/top_text.h"

#define ROUND_NS (40 * NS_PER_MS) /* keys are read this often */
#define INTERVAL_MIN_NS (100 * NS_PER_MS)
#define ROWS_DEFAULT 40

struct top {
	struct sink sink;
	struct tally_sink tallies;
	struct live live;
	struct top_view view;
	u64 row_limit;
	bool wants_tables;

	struct activity activity;
	struct activity_snapshot snapshot;
	u64 start_ns, interval_ns, interval_end_ns;
	u64 dumped_ns; /* the snapshot is whole once the stream has come so far; 0 if none is under way */
	bool has_shown;

	struct top_screen *screen; /* or NULL, for tables */
	struct stack_peek peek;
	struct stream out;
};

static void sample(struct top *top)
{
	struct listed_task *listed = NULL;
	size_t count = target_tasks(top->live.capture->target, &listed);
	struct task_name *tasks = memory_new(count + 1, sizeof(*tasks));

	for (size_t i = 0; i < count; i++) {
		tasks[i] = (struct task_name){ .pid = listed[i].pid, .tid = listed[i].tid };
		memcpy(tasks[i].comm, listed[i].comm, COMM_SZ);
	}
	activity_sample(&top->activity, tasks, count, clock_ns(CLOCK_MONOTONIC));
	free(tasks);
	free(listed);
}

static int show(struct top *top, struct error *err)
{
	activity_take_snapshot(&top->activity, &top->snapshot);
	top->dumped_ns = 0;
	top->has_shown = true;
	if (top->screen) {
		top_screen_update(top->screen, &top->snapshot, top->live.target.command.argv);
		return 0;
	}
	top_add_table(&top->out.buf, &top->snapshot, top->view, top->start_ns, top->row_limit);
	return stream_flush(&top->out, err);
}

static void peek_at_stacks(struct top *top, struct buffer *text)
{
	const struct top_row *row = top_screen_selected(top->screen);
	struct buffer tids = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < row->thread_count && count < TARGET_IDS_MAX; i++) {
		s32 tid = row->threads[i]->name.tid;

		if (tid != ID_UNKNOWN && !proc_is_gone(tid))
			buffer_printf(&tids, "%s%d", count++ ? "," : "", tid);
	}
	stack_peek_cancel(&top->peek);
	if (!count)
		buffer_add_text(text, "None of its threads is left.\n");
	else if (stack_peek_start(&top->peek, buffer_text(&tids), text))
		buffer_add_text(text, "Recording for " STACK_PEEK_TIME "\n");
	buffer_free(&tids);
}

static void serve_screen(struct top *top)
{
	enum top_action action = top_screen_poll(top->screen);
	struct buffer text = { 0 };

	if (action == TOP_QUIT)
		capture_stop(top->live.capture);
	if (action == TOP_STACKS)
		peek_at_stacks(top, &text);
	if (action == TOP_STACKS || stack_peek_poll(&top->peek, &text))
		top_screen_set_stacks(top->screen, buffer_text(&text));
	buffer_free(&text);
}

static int top_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct top *top = (struct top *)sink;

	top->start_ns = info->start_ns;
	top->interval_end_ns = info->start_ns + top->interval_ns;
	sample(top);
	top->screen = top->wants_tables ? NULL : top_screen_new(top->view, info->start_ns);
	top->live.tally.say_notes = !top->screen;
	return 0;
}

static int top_event(struct sink *sink, const struct event *event, struct error *err)
{
	activity_add_event(&((struct top *)sink)->activity, event);
	return 0;
}

static int top_tick(struct sink *sink, struct error *err)
{
	struct top *top = (struct top *)sink;
	struct capture *capture = top->live.capture;
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	if (now_ns >= top->interval_end_ns && !top->dumped_ns && !capture->stopped_ns) {
		if (capture_dump(capture, err))
			return -1;
		top->dumped_ns = clock_ns(CLOCK_MONOTONIC);
		sample(top);
		/* If ktape was held up, an interval is longer rather than lost. */
		top->interval_end_ns =
			MAX(top->interval_end_ns + top->interval_ns, now_ns + top->interval_ns / 2);
	}
	if (top->screen)
		serve_screen(top);
	return top->dumped_ns && capture->merged_ns >= top->dumped_ns ? show(top, err) : 0;
}

/* A trace that is shorter than an interval gets a table too. */
static int top_finish(struct sink *sink, struct error *err)
{
	struct top *top = (struct top *)sink;

	top_screen_free(top->screen);
	top->screen = NULL;
	if (top->has_shown)
		return 0;
	sample(top);
	return show(top, err);
}

static void top_free(struct sink *sink)
{
	struct top *top = (struct top *)sink;

	stack_peek_cancel(&top->peek);
	top_screen_free(top->screen);
	activity_snapshot_free(&top->snapshot);
	activity_free(&top->activity);
	buffer_free(&top->out.buf);
}

static void add_tally(struct tally_sink *sink, const struct thread_tally *tally)
{
	activity_add_tally(&CONTAINER_OF(sink, struct top, tallies)->activity, tally);
}

/* Leaves `*choice` alone if the option was not given. */
static int read_choice(const struct options *options, const char *name, const char *const *choices,
		       unsigned count, unsigned *choice, struct error *err)
{
	const char *text = options_text(options, name);
	struct buffer list = { 0 };

	for (unsigned i = 0; text && i < count; i++) {
		if (!strcasecmp(text, choices[i])) {
			*choice = i;
			return 0;
		}
	}
	if (!text)
		return 0;
	for (unsigned i = 0; i < count; i++)
		buffer_printf(&list, "%s%s", !i ? "" : i + 1 == count ? " or " : ", ", choices[i]);
	error_fill(err, ERROR_USAGE, "--%s takes %s, not '%s'", name, buffer_text(&list), text);
	buffer_free(&list);
	return -1;
}

static int read_options(struct top *top, struct options *options, struct error *err)
{
	unsigned grouping = TOP_BY_THREAD, order = FIGURE_RUN;
	u64 interval_ns = NS_PER_S;

	if (options_time(options, "interval", NS_PER_S, &interval_ns, err) ||
	    options_number(options, "limit", 0, UINT32_MAX, &top->row_limit, err) ||
	    read_choice(options, "by", top_grouping_names, GROUPING_COUNT, &grouping, err) ||
	    read_choice(options, "sort", top_figure_names, FIGURE_COUNT, &order, err))
		return -1;
	if (interval_ns < INTERVAL_MIN_NS)
		return error_usage(err, "--interval must be at least 100ms");
	if (!proc_is_ours())
		return error_set(err, "top reads each thread's times from /proc; " PROC_REMEDY);
	if (!options->operand_count && !options_count(options, "pid") && !options_count(options, "tid") &&
	    !options_count(options, "cgroup"))
		options_add(options, "all", "");
	top->view = (struct top_view){ .grouping = grouping, .order = order };
	top->interval_ns = interval_ns;
	top->wants_tables = options_count(options, "batch") || !isatty(STDOUT_FILENO);
	top->live.needs_bpf = true;
	return live_prepare(&top->live, options, "syscall", err);
}

static int run_top(struct options *options, struct error *err)
{
	struct top top = {
		.sink = { .start = top_start,
			  .event = top_event,
			  .tick = top_tick,
			  .finish = top_finish,
			  .free = top_free },
		.tallies = { .add = add_tally },
		.row_limit = ROWS_DEFAULT,
		.out = { .fd = STDOUT_FILENO, .name = "standard output" },
	};
	bool failed = read_options(&top, options, err);

	top.live.config.round_ns = ROUND_NS;
	top.live.config.tallies = &top.tallies;
	failed = failed || live_run(&top.live, &top.sink, err);
	return live_finish(&top.live, failed, err);
}

static void declare(struct options *options)
{
	options_declare(options, target_options);
}

const struct command top_command = {
	.name = "top",
	.summary = "Watch what threads are doing: running, waiting for a CPU, or blocked on what",
	.usage = "[OPTION...] [[--] COMMAND... | -p PID | --cgroup PATH | -a]",
	.examples = "  ktape top -a\n"
		    "  ktape top --by process --sort read -p 4007\n"
		    "  ktape top --batch --interval 200ms -- make\n"
		    "\nWith no target it watches the whole machine. With no terminal it prints tables.\n"
		    "Keys: s sorts by the next column, and r w c e i o by one; g groups; p pauses; Enter "
		    "shows stacks.\n",
	.options =
		(const struct option_spec[]){
			{ "interval", 'd', "TIME", "between two looks (1s)" },
			{ "by", 0, "GROUP", "a row for each thread, process or cgroup (thread)" },
			{ "sort", 0, "COLUMN", "run, wait, calls, errors, read or write (run)" },
			{ "batch", 'b', NULL, "print tables, even on a terminal" },
			{ "limit", 0, "N", "rows in each table (40); 0 for all" },
			{ "duration-limit", 0, "TIME", "stop after this long" },
			{ 0 } },
	.declare = declare,
	.runs_command = true,
	.run = run_top,
};
