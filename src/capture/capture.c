#include "capture/capture.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stream.h"
#include "bpf/chains.h"
#include "bpf/hooks.h"
#include "capture/kernel_info.h"
#include "capture/listing.h"
#include "target/stop_signals.h"

/* How long a reader may stall once the trace is to end. A recording's end is worth more than text's. */
#define LIVE_STALL_LIMIT_NS (300 * NS_PER_MS)
#define RECORDING_STALL_LIMIT_NS (5 * NS_PER_S)
#define OWN_NICENESS (-10)
/* After the trace, a backlog that takes longer than this is announced. */
#define SILENT_BACKLOG_NS NS_PER_S

struct capture_run {
	struct capture shared;
	ARRAY(struct source *) sources;
	size_t started_count;
	struct spool *spool;
	struct note_sink notes;
	struct feed *note_feed;
	struct stop_signals signals;
	struct utsname system;
	struct buffer target_text;
	u64 finished_ns; /* when the sink had taken everything, or 0 */
	bool is_behind;	 /* the last round left batches in the spool */
	bool noted_spool_trouble;
	bool asked_to_stop;
	bool told_to_end; /* by a signal or the limit */
	bool gave_up;	  /* on a reader */
};

static int emit_loss(void *owner, struct event *event, struct error *err)
{
	return capture_emit(owner, event, err);
}

static int take_note(void *owner, const void *text, size_t size, struct error *err)
{
	struct capture *capture = owner;
	struct value arg = value_bytes(text, size);
	struct event event = note_event(MAX(capture->newest_ns, capture->info.start_ns), &arg);

	return capture->sink->event(capture->sink, &event, err);
}

static void queue_note(struct note_sink *notes, const char *text)
{
	feed_push(CONTAINER_OF(notes, struct capture_run, notes)->note_feed, 0, text, strlen(text));
}

struct capture *capture_new(const struct capture_config *config)
{
	struct capture_run *run = NEW(struct capture_run);
	struct capture *capture = &run->shared;

	capture->config = config;
	capture->target = target_new();
	run->spool = spool_new(config->buffer_sz);
	capture->drain = drain_new(run->spool);
	capture->merge = merge_new();
	capture->losses = losses_new(capture->merge, emit_loss, capture);
	capture->queries = queries_new(&config->question, config->counts, capture->merge);
	capture->notes = &run->notes;
	capture->kernel = kernel_info_new(capture);
	run->notes.add = queue_note;
	run->note_feed = merge_add_feed(capture->merge, take_note, capture);
	stop_signals_init(&run->signals);
	loader_init();
	return capture;
}

static void stop_sources(struct capture_run *run)
{
	queries_stop(run->shared.queries);
	if (!run->shared.stopped_ns)
		run->shared.stopped_ns = clock_ns(CLOCK_MONOTONIC);
	while (run->started_count) {
		struct source *source = run->sources.items[--run->started_count];

		if (source->stop)
			source->stop(source);
	}
}

static void free_sources(struct capture_run *run)
{
	struct capture *capture = &run->shared;
	struct error ignored;

	capture_await_loads(capture, &ignored);
	stop_sources(run);
	queries_free(capture->queries);
	capture->queries = NULL;
	drain_free(capture->drain);
	capture->drain = NULL;
	spool_free(run->spool);
	run->spool = NULL;
	merge_free(capture->merge);
	capture->merge = NULL;
	while (capture->rings.count)
		ring_free(capture->rings.items[--capture->rings.count].ring);
	while (run->sources.count) {
		struct source *source = run->sources.items[--run->sources.count];

		source->free(source);
	}
	kernel_info_free(capture->kernel);
	capture->kernel = NULL;
}

void capture_free(struct capture *capture)
{
	struct capture_run *run = (struct capture_run *)capture;

	if (!run)
		return;
	stream_set_stall_handler(NULL, NULL);
	free_sources(run);
	losses_free(capture->losses);
	target_free(capture->target);
	chains_forget();
	hooks_await_detached();
	buffer_free(&run->target_text);
	free(run->sources.items);
	free(capture->rings.items);
	free(capture->decorators.items);
	free(run);
}

/* Whether it names a group, or an event outside that of syscalls. */
static bool is_beyond_syscalls(const char *selector)
{
	return !selector_names_group(selector, "syscall") &&
	       (strchr(selector, ':') || selector_is_group(selector));
}

static int refuse_without_bpf(const struct ptrace_request *request, const char *what, struct error *err)
{
	return error_set(err, "%s needs the BPF back end: %s", what,
			 request->reason ?: "leave out --backend ptrace");
}

static int open_sources(struct capture_run *run, struct error *err)
{
	const struct capture_config *config = run->shared.config;

	for (enum source_stage stage = 0; stage < STAGE_COUNT; stage++) {
		for (const struct source_type *const *type = config->sources; *type; type++) {
			struct source *source = NULL;
			int failed = (*type)->stage == stage && (*type)->open(&run->shared, &source, err);

			if (source)
				array_push(&run->sources, source);
			if (failed)
				return -1;
			if (source && source->decorate)
				array_push(&run->shared.decorators, source);
		}
	}
	const struct selector *wrong = selection_unmatched(config->selection);

	if (wrong && config->target->ptrace && is_beyond_syscalls(wrong->text))
		return refuse_without_bpf(config->target->ptrace, wrong->text, err);
	if (wrong)
		return sources_refuse(config->sources, config->target, wrong->text, err);
	wrong = config->awaited_probes ? selection_unmatched(config->awaited_probes) : NULL;
	if (wrong)
		return error_usage(err, "'%s' is none of the probes that -e chooses", wrong->text);
	if (!run->sources.count && config->target->ptrace)
		return refuse_without_bpf(config->target->ptrace, "each of these events", err);
	return run->sources.count ? 0 : error_usage(err, "-e leaves no event to trace");
}

static int check_types(struct capture *capture, struct error *err)
{
	const struct capture_config *config = capture->config;
	size_t count;

	if (queries_check(capture->queries, config->selection, config->target->ptrace ? NULL : capture->notes,
			  err))
		return -1;
	const struct event_type *const *types = queries_types(capture->queries, &count);

	return config->check_types ? config->check_types(config->check_context, types, count, err) : 0;
}

static int open_rings(struct capture *capture, struct error *err)
{
	for (size_t i = 0; i < capture->rings.count; i++) {
		struct source_ring *ring = &capture->rings.items[i];
		const struct ring_request *request = &ring->request;

		ring->ring = ring_open(bpf_map__fd(request->map), &ring->layout, capture->drain,
				       capture->merge, request->take, request->owner, err);
		if (!ring->ring)
			return -1;
	}
	return 0;
}

static void describe_trace(struct capture_run *run)
{
	const struct target_request *request = run->shared.config->target;
	const struct matcher *where = run->shared.config->question.where;
	struct trace_info *info = &run->shared.info;
	struct buffer *text = &run->target_text;

	for (size_t i = 0; i < request->ids.count; i++)
		buffer_printf(text, " -%c %d", request->ids.items[i].whole_process ? 'p' : 't',
			      request->ids.items[i].id);
	if (request->cgroup)
		buffer_printf(text, " --cgroup %s", request->cgroup);
	buffer_add_text(text, request->all ? " -a" : "");
	for (char **word = request->command.argv; word && *word; word++)
		buffer_printf(text, " %s", *word);
	uname(&run->system);
	*info = (struct trace_info){
		.command_pid = target_command_pid(run->shared.target),
		.cpu_count = (u32)sysconf(_SC_NPROCESSORS_CONF),
		.clock = "CLOCK_MONOTONIC",
		.host = run->system.nodename,
		.kernel = run->system.release,
		.machine = run->system.machine,
		.target = text->size ? buffer_text(text) + strlen(" ") : "",
		.filter = where ? matcher_expression(where)->text.data : "",
	};
}

static u64 read_clocks(struct trace_info *info)
{
	info->wall_ns = clock_ns(CLOCK_REALTIME);
	info->pair_ns = clock_ns(CLOCK_MONOTONIC);
	return info->pair_ns;
}

/*
 * With only its share of a busy machine, ktape would fall behind the tasks that it traces. The command has
 * been forked, and keeps its limit and priority.
 */
static void claim_resources(void)
{
	if (!getpriority(PRIO_PROCESS, 0))
		setpriority(PRIO_PROCESS, 0, OWN_NICENESS);
	descriptors_raise_limit();
}

/* Acts on the signals that come until `until_ns`. */
static bool is_told_to_end(struct capture_run *run, u64 until_ns)
{
	struct capture *capture = &run->shared;
	u64 limit_ns = capture->config->limit_ns;

	run->told_to_end |= stop_signals_wait(&run->signals, capture->target, until_ns) ||
			    (limit_ns && clock_ns(CLOCK_MONOTONIC) - capture->info.start_ns >= limit_ns);
	return run->told_to_end;
}

/* A signal that is left to the command counts too: a user who waits on a stalled reader means us. */
static bool waits_for_reader(void *context, u64 stalled_ns)
{
	struct capture_run *run = context;
	u64 stall_limit_ns = run->shared.config->live ? LIVE_STALL_LIMIT_NS : RECORDING_STALL_LIMIT_NS;

	if (is_told_to_end(run, 0))
		stop_sources(run);
	/* A table that follows the trace may sit in a pager for as long as its reader likes. */
	if (!run->shared.config->live && run->finished_ns > run->signals.latest_ns)
		return true;
	bool signalled = run->signals.latest &&
			 clock_ns(CLOCK_MONOTONIC) - run->signals.latest_ns < 2 * stall_limit_ns;

	if ((run->told_to_end || signalled) && stalled_ns >= stall_limit_ns) {
		run->gave_up = true;
		run->signals.left_on = signalled ? run->signals.latest : run->signals.left_on;
	}
	return !run->gave_up;
}

static int open_target(struct capture_run *run, struct error *err)
{
	struct capture *capture = &run->shared;
	const struct target_request *request = capture->config->target;

	if (request->ptrace && (request->all || request->cgroup))
		return refuse_without_bpf(request->ptrace, request->all ? "-a" : "--cgroup", err);
	if (request->ptrace)
		return target_open(capture->target, request, &run->signals.inherited, err);
	if (target_open(capture->target, request, &run->signals.inherited, err)) {
		/* Either of these would be the cause, and has a plainer remedy. */
		if (!loader_check_privilege(err))
			loader_check_btf(err);
		return -1;
	}
	losses_watch(capture->losses, "tasks", target_untracked(capture->target));
	losses_watch_program(capture->losses, "tasks", target_fork_program(capture->target));
	return 0;
}

int capture_start(struct capture *capture, struct error *err)
{
	struct capture_run *run = (struct capture_run *)capture;

	if (open_target(run, err))
		return -1;
	claim_resources();
	describe_trace(run);
	if (drain_start(capture->drain, !capture->config->target->ptrace, err) || open_sources(run, err) ||
	    check_types(capture, err) || capture_await_loads(capture, err) ||
	    queries_fill(capture->queries, err) || open_rings(capture, err) ||
	    kernel_info_start(capture->kernel, err))
		return -1;

	capture->merged_ns = capture->info.start_ns = read_clocks(&capture->info);
	while (run->started_count < run->sources.count) {
		struct source *source = run->sources.items[run->started_count++];

		if (source->start && source->start(source, err))
			return -1;
	}
	capture->started_ns = clock_ns(CLOCK_MONOTONIC);
	queries_start(capture->queries, capture->info.start_ns);
	stream_set_stall_handler(waits_for_reader, run);
	return target_release(capture->target, err);
}

static int poll_sources(struct capture_run *run, bool last, struct error *err)
{
	struct capture *capture = &run->shared;
	u64 now_ns = read_clocks(&capture->info);

	for (size_t i = 0; i < run->sources.count; i++)
		if (run->sources.items[i]->poll &&
		    run->sources.items[i]->poll(run->sources.items[i], now_ns, err))
			return -1;
	if (queries_poll(capture->queries, now_ns, last, err))
		return -1;
	kernel_info_poll(capture->kernel, now_ns);
	losses_poll(capture->losses, now_ns, last);
	if (!run->noted_spool_trouble && spool_trouble(run->spool)) {
		note_add(capture->notes, "only memory can hold a backlog of events: %s",
			 spool_trouble(run->spool));
		run->noted_spool_trouble = true;
	}
	return 0;
}

/*
 * Decodes batches until the spool is empty or a round's time is up. `horizon_ns` is how far the feeds that
 * poll_sources() fills are whole.
 */
static int decode_batches(struct capture_run *run, u64 horizon_ns, struct error *err)
{
	struct capture *capture = &run->shared;
	u64 until_ns = clock_ns(CLOCK_MONOTONIC) + capture->config->round_ns, merged_ns;
	struct batch *batch;

	do {
		if (spool_pop(run->spool, &batch, err))
			return -1;
		if (!batch)
			break;
		merged_ns = MIN(batch->horizon_ns, horizon_ns);

		drain_split(batch);
		merge_hold(capture->merge, batch);
		if (merge_run(capture->merge, merged_ns, err))
			return -1;
		capture->merged_ns = MAX(capture->merged_ns, merged_ns);
	} while (merged_ns < horizon_ns && clock_ns(CLOCK_MONOTONIC) < until_ns);
	run->is_behind = spool_size(run->spool);
	return sink_tick(capture->sink, err);
}

static int run_round(struct capture_run *run, struct error *err)
{
	if (poll_sources(run, false, err))
		return -1;
	drain_sweep(run->shared.drain);
	return decode_batches(run, run->shared.info.pair_ns - DRAIN_WINDOW_NS, err);
}

static int abandon_backlog(struct capture *capture, struct error *err)
{
	losses_add(capture->losses, (struct lost){
					    .source = "spool",
					    .cause = LOSS_INTERRUPTED,
					    .count = LOST_UNCOUNTED,
					    .first_ns = capture->merged_ns,
					    .last_ns = capture->stopped_ns,
				    });
	return merge_run(capture->merge, UINT64_MAX, err);
}

/* A backlog may take minutes to reach a slow reader, so the user is told, and may then cut it short. */
static int run_last_rounds(struct capture_run *run, struct error *err)
{
	struct capture *capture = &run->shared;
	u64 announced_ns = 0;

	if (poll_sources(run, true, err))
		return -1;
	drain_finish(capture->drain);
	while (!decode_batches(run, UINT64_MAX, err)) {
		if (!run->is_behind)
			return 0;
		is_told_to_end(run, 0);
		u64 now_ns = clock_ns(CLOCK_MONOTONIC);

		if (announced_ns && run->signals.latest_ns > announced_ns)
			return abandon_backlog(capture, err);
		if (!announced_ns && now_ns - capture->stopped_ns > SILENT_BACKLOG_NS) {
			note_add(
				capture->notes,
				"tracing has stopped, and its last %.1f s are still being decoded; an "
				"interrupt leaves them out",
				(double)(capture->stopped_ns - MIN(capture->merged_ns, capture->stopped_ns)) /
					NS_PER_S);
			announced_ns = now_ns;
		}
	}
	return -1;
}

/* Waits out the rest of the round. */
static bool goes_on(struct capture_run *run)
{
	struct capture *capture = &run->shared;
	u64 until_ns =
		MIN(capture->info.pair_ns + capture->config->round_ns, queries_due_ns(capture->queries));

	return !run->asked_to_stop && !is_told_to_end(run, run->is_behind ? 0 : until_ns) &&
	       !target_has_ended(capture->target);
}

int capture_run(struct capture *capture, struct sink *sink, struct error *err)
{
	struct capture_run *run = (struct capture_run *)capture;
	int failed = sink_start(sink, &capture->info, err);

	capture->sink = sink;
	while (!failed && goes_on(run))
		failed = run_round(run, err);
	stop_sources(run);
	if (failed || run_last_rounds(run, err) || sink_finish(sink, err))
		return -1;
	run->finished_ns = clock_ns(CLOCK_MONOTONIC);
	return 0;
}

void capture_await_command(struct capture *capture)
{
	struct capture_run *run = (struct capture_run *)capture;

	free_sources(run);
	while (target_child(capture->target) && !target_has_ended(capture->target) &&
	       !is_told_to_end(run, clock_ns(CLOCK_MONOTONIC) + capture->config->round_ns))
		continue;
}

bool capture_was_cut_short(const struct capture *capture)
{
	const struct capture_run *run = (const struct capture_run *)capture;

	return run->told_to_end || run->signals.latest;
}

int capture_dump(struct capture *capture, struct error *err)
{
	struct capture_run *run = (struct capture_run *)capture;

	for (size_t i = 0; i < run->started_count; i++)
		if (run->sources.items[i]->dump && run->sources.items[i]->dump(run->sources.items[i], err))
			return -1;
	return 0;
}

void capture_stop(struct capture *capture)
{
	((struct capture_run *)capture)->asked_to_stop = true;
}

int capture_wait_status(const struct capture *capture)
{
	const struct child *child = target_child(capture->target);

	if (!child)
		return 0;
	return child->ended ? child->wait_status
			    : W_EXITCODE(0, ((const struct capture_run *)capture)->signals.left_on);
}
