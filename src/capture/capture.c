#include "capture/capture.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stream.h"
#include "bpf/hooks.h"
#include "capture/kernel_info.h"
#include "capture/sources.h"
#include "target/signals.h"

#define ROUND_NS (10 * NS_PER_MS)
/* How long a reader may take nothing once the trace is to end. A recording's end is worth more than text's.
 */
#define LIVE_PATIENCE_NS (300 * NS_PER_MS)
#define RECORDING_PATIENCE_NS (5 * NS_PER_S)
#define OWN_NICENESS (-10)
#define BUFFER_SZ_LEAST 4096
#define BUFFER_SZ_MOST ((u64)1 << 30)

const struct option_spec capture_options[] = {
	{ "event", 'e', "SELECTOR,...", "what to trace; ktape list shows the choice" },
	{ "duration-limit", 0, "TIME", "stop after this long" },
	{ "buffer-size", 0, "SIZE", "of each ring between the kernel and ktape" },
	{ 0 },
};

struct run {
	struct capture shared;
	const struct target_request *target_request;
	ARRAY(struct source *) sources;
	ARRAY(struct source *) decorators;
	size_t started_count;
	struct sink *sink;
	struct feed *notes;
	struct stopper stopper;
	struct utsname system;
	struct buffer target_text;
	u64 buffer_sz, limit_ns, round_ns;
	u64 newest_ns;
	u64 finished_ns; /* when the sink had taken everything, or 0 */
	bool asked_to_stop;
	bool told_to_end; /* by a signal or the limit */
	bool gave_up;	  /* on a reader */
};

int capture_emit(struct capture *capture, struct event *event, struct error *err)
{
	struct run *run = (struct run *)capture;

	for (size_t i = 0; i < run->decorators.count; i++)
		if (!run->decorators.items[i]->decorate(run->decorators.items[i], event))
			return 0;
	if (event_end(event) < run->newest_ns)
		event->flags |= EVENT_LATE;
	else
		run->newest_ns = event_end(event);
	return run->sink->event(run->sink, event, err);
}

static int emit_loss(void *owner, struct event *event, struct error *err)
{
	return capture_emit(owner, event, err);
}

static int take_note(void *owner, const void *text, size_t size, struct error *err)
{
	struct run *run = owner;
	struct value arg = value_bytes(text, size);
	struct event event = { &note_event_type,  MAX(run->newest_ns, run->shared.info.start_ns),
			       .cpu = ID_UNKNOWN, ID_UNKNOWN,
			       ID_UNKNOWN,	  EVENT_NO_TASK,
			       .args = &arg };

	return run->sink->event(run->sink, &event, err);
}

void capture_note(struct capture *capture, const char *format, ...)
{
	char text[sizeof(struct error)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	feed_push(((struct run *)capture)->notes, 0, text, strlen(text));
}

int capture_load(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		 const char *what, struct error *err)
{
	struct bpf_map *traced = bpf_object__find_map_by_name(*skeleton->obj, "traced");

	memcpy((void *)config, target_config(capture->target), sizeof(struct shared_config));
	if (bpf_map__reuse_fd(traced, target_map_fd(capture->target)))
		return error_set(err, "cannot share a map with the programs for %s: %s", what,
				 strerror(errno));
	return loader_load(skeleton, target_config(capture->target)->classic, what, err);
}

size_t capture_buffer_sz(const struct capture *capture, size_t least_sz, size_t usual_sz)
{
	u64 wanted_sz = ((const struct run *)capture)->buffer_sz ?: usual_sz;
	size_t size = least_sz;

	while (size < wanted_sz)
		size *= 2;
	return size;
}

void capture_size_ring(struct capture *capture, struct bpf_map *ring, size_t usual_sz)
{
	bpf_map__set_max_entries(ring, (u32)capture_buffer_sz(capture, BUFFER_SZ_LEAST, usual_sz));
}

int capture_read_ring(struct capture *capture, struct bpf_map *ring, size_t record_sz, take_fn *take,
		      void *owner, struct error *err)
{
	return merge_add_ring(capture->merge, bpf_map__fd(ring), bpf_map__max_entries(ring), record_sz, take,
			      owner, err);
}

struct capture *capture_new(const struct capture_request *request)
{
	struct run *run = NEW(struct run);
	struct capture *capture = &run->shared;

	*capture = (struct capture){ request->options, request->selection, request->live, target_new(),
				     merge_new() };
	capture->losses = losses_new(capture->merge, emit_loss, capture);
	run->notes = merge_add_feed(capture->merge, take_note, run);
	capture->awaited_probes = request->awaited_probes;
	run->target_request = request->target;
	run->round_ns = request->round_ns ? request->round_ns : ROUND_NS;
	stopper_init(&run->stopper);
	loader_init();
	return capture;
}

static void stop_sources(struct run *run)
{
	if (!run->shared.stopped_ns)
		run->shared.stopped_ns = clock_ns(CLOCK_MONOTONIC);
	while (run->started_count) {
		struct source *source = run->sources.items[--run->started_count];

		if (source->stop)
			source->stop(source);
	}
}

static void free_sources(struct run *run)
{
	stop_sources(run);
	merge_free(run->shared.merge);
	run->shared.merge = NULL;
	while (run->sources.count) {
		struct source *source = run->sources.items[--run->sources.count];

		source->free(source);
	}
	groundwork_free(run->shared.ground);
	run->shared.ground = NULL;
}

void capture_free(struct capture *capture)
{
	struct run *run = (struct run *)capture;

	if (!run)
		return;
	stream_set_patience(NULL, NULL);
	free_sources(run);
	losses_free(capture->losses);
	target_free(capture->target);
	hooks_await_detached();
	buffer_free(&run->target_text);
	free(run->sources.items);
	free(run->decorators.items);
	free(run);
}

static int open_sources(struct run *run, struct error *err)
{
	for (enum source_stage stage = 0; stage < STAGE_COUNT; stage++) {
		for (const struct source_type *const *type = source_types; *type; type++) {
			struct source *source = NULL;
			int failed = (*type)->stage == stage && (*type)->open(&run->shared, &source, err);

			if (source)
				array_push(&run->sources, source);
			if (failed)
				return -1;
			if (source && source->decorate)
				array_push(&run->decorators, source);
		}
	}
	const struct selector *wrong = selection_unmatched(run->shared.selection);

	if (wrong)
		return sources_refuse(run->shared.options, wrong->text, err);
	wrong = run->shared.awaited_probes ? selection_unmatched(run->shared.awaited_probes) : NULL;
	if (wrong)
		return error_usage(err, "'%s' is none of the probes that -e chooses", wrong->text);
	return run->sources.count ? 0 : error_usage(err, "-e leaves no event to trace");
}

static void describe_trace(struct run *run)
{
	const struct target_request *request = run->target_request;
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
	*info = (struct trace_info){ .command_pid = target_command_pid(run->shared.target),
				     .cpu_count = (u32)sysconf(_SC_NPROCESSORS_CONF),
				     .clock = "CLOCK_MONOTONIC",
				     .host = run->system.nodename,
				     .kernel = run->system.release,
				     .machine = run->system.machine,
				     .target = buffer_text(text) + !!text->size };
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
static bool is_told_to_end(struct run *run, u64 until_ns)
{
	struct capture *capture = &run->shared;

	run->told_to_end |=
		stopper_wait(&run->stopper, capture->target, until_ns) ||
		(run->limit_ns && clock_ns(CLOCK_MONOTONIC) - capture->info.start_ns >= run->limit_ns);
	return run->told_to_end;
}

/* A signal that is left to the command counts too: a user who waits on a stalled reader means us. */
static bool waits_for_reader(void *context, u64 stalled_ns)
{
	struct run *run = context;
	u64 patience_ns = run->shared.live ? LIVE_PATIENCE_NS : RECORDING_PATIENCE_NS;

	if (is_told_to_end(run, 0))
		stop_sources(run);
	/* A table that follows the trace may sit in a pager for as long as its reader likes. */
	if (!run->shared.live && run->finished_ns > run->stopper.latest_ns)
		return true;
	bool signalled =
		run->stopper.latest && clock_ns(CLOCK_MONOTONIC) - run->stopper.latest_ns < 2 * patience_ns;

	if ((run->told_to_end || signalled) && stalled_ns >= patience_ns) {
		run->gave_up = true;
		run->stopper.left_on = signalled ? run->stopper.latest : run->stopper.left_on;
	}
	return !run->gave_up;
}

int capture_start(struct capture *capture, struct error *err)
{
	struct run *run = (struct run *)capture;

	if (options_size(capture->options, "buffer-size", 1, BUFFER_SZ_MOST, &run->buffer_sz, err) ||
	    options_time(capture->options, "duration-limit", NS_PER_S, &run->limit_ns, err) ||
	    loader_check_privilege(err) || loader_check_btf(err) ||
	    target_open(capture->target, run->target_request, &run->stopper.inherited, capture->losses, err))
		return -1;
	claim_resources();
	describe_trace(run);
	if (open_sources(run, err))
		return -1;
	capture->info.start_ns = read_clocks(&capture->info);
	while (run->started_count < run->sources.count) {
		struct source *source = run->sources.items[run->started_count++];

		if (source->start && source->start(source, err))
			return -1;
	}
	capture->started_ns = clock_ns(CLOCK_MONOTONIC);
	stream_set_patience(waits_for_reader, run);
	return target_release(capture->target, err);
}

static int run_round(struct run *run, bool last, struct error *err)
{
	u64 now_ns = read_clocks(&run->shared.info);

	for (size_t i = 0; i < run->sources.count; i++)
		if (run->sources.items[i]->poll &&
		    run->sources.items[i]->poll(run->sources.items[i], now_ns, err))
			return -1;
	losses_poll(run->shared.losses, now_ns, last);
	if (merge_run(run->shared.merge, last ? UINT64_MAX : now_ns - MERGE_WINDOW_NS, err))
		return -1;
	return sink_tick(run->sink, err);
}

/* Waits out the rest of the round. */
static bool goes_on(struct run *run)
{
	struct capture *capture = &run->shared;

	return !run->asked_to_stop && !is_told_to_end(run, capture->info.pair_ns + run->round_ns) &&
	       !target_has_ended(capture->target);
}

int capture_run(struct capture *capture, struct sink *sink, struct error *err)
{
	struct run *run = (struct run *)capture;
	int failed = sink_start(sink, &capture->info, err);

	run->sink = sink;
	while (!failed && goes_on(run))
		failed = run_round(run, false, err);
	stop_sources(run);
	if (failed || run_round(run, true, err) || sink_finish(sink, err))
		return -1;
	run->finished_ns = clock_ns(CLOCK_MONOTONIC);
	return 0;
}

void capture_await_command(struct capture *capture)
{
	struct run *run = (struct run *)capture;

	free_sources(run);
	while (target_child(capture->target) && !target_has_ended(capture->target) &&
	       !is_told_to_end(run, clock_ns(CLOCK_MONOTONIC) + run->round_ns))
		continue;
}

bool capture_was_cut_short(const struct capture *capture)
{
	const struct run *run = (const struct run *)capture;

	return run->told_to_end || run->stopper.latest;
}

int capture_dump(struct capture *capture, struct error *err)
{
	struct run *run = (struct run *)capture;

	for (size_t i = 0; i < run->started_count; i++)
		if (run->sources.items[i]->dump && run->sources.items[i]->dump(run->sources.items[i], err))
			return -1;
	return 0;
}

void capture_stop(struct capture *capture)
{
	((struct run *)capture)->asked_to_stop = true;
}

int capture_wait_status(const struct capture *capture)
{
	const struct child *child = target_child(capture->target);

	if (!child)
		return 0;
	return child->ended ? child->wait_status
			    : W_EXITCODE(0, ((const struct run *)capture)->stopper.left_on);
}
