/*
 * Each buffer takes small steps, and the one that is furthest behind goes next. So a thread's runs are met in
 * order whichever CPUs they were on, and no event need be held back.
 */
#include "pt/decoder.h"

#include <stdlib.h>

#include "base/heap.h"
#include "pt/attribution.h"
#include "pt/flow.h"
#include "pt/splitter.h"

enum pt_step {
	STEP_CHOOSE,
	STEP_ENTER,
	STEP_FOLLOW,
	STEP_LEAVE,
	STEP_BEGIN_MISSING,
	STEP_END_MISSING,
	STEP_DONE,
};

struct pt_lane {
	s32 cpu;
	struct splitter *splitter;
	const struct pt_batch *batch;
	size_t next_run;
	struct pt_run overwritten;
	const struct pt_run *run;
	enum pt_step step;
	struct flow flow; /* its now_ns is the time of the next step */
	struct attribution attribution;
	struct time_slice slice;      /* of the run */
	struct pt_thread *thread;     /* while it is running here */
	struct pt_call_stack unknown; /* for the gaps of an unknown thread */
};

struct pt_decoder {
	struct pt_decoder_request request;
	struct pt_output output;
	struct pt_code *code;
	struct pt_threads threads;
	ARRAY(struct pt_lane *) lanes;
	struct heap waiting;
	u64 first_ns, latest_ns;
	bool started;
};

static void go(struct pt_lane *lane, enum pt_step step, u64 ns)
{
	lane->step = step;
	lane->flow.now_ns = MAX(lane->flow.now_ns, ns);
}

static void next_run(struct pt_lane *lane)
{
	if (lane->batch && lane->next_run == lane->batch->runs.count) {
		lane->batch = splitter_next(lane->splitter);
		lane->next_run = 0;
		flow_skip(&lane->flow);
	}
	if (!lane->batch) {
		lane->step = STEP_DONE;
		return;
	}
	lane->run = &lane->batch->runs.items[lane->next_run++];
	go(lane, lane->run->missing ? STEP_BEGIN_MISSING : STEP_CHOOSE, lane->run->start_ns);
}

static u64 first_ip(const struct pt_lane *lane)
{
	return lane->batch->marks.items[lane->run->first_mark].ip;
}

static void choose(struct pt_decoder *decoder, struct pt_lane *lane)
{
	lane->slice = attribution_choose(&lane->attribution, &decoder->threads, lane->run, first_ip(lane));
	go(lane, STEP_ENTER, lane->slice.start_ns);
}

/* NULL if the thread is not wanted. */
static struct pt_thread *take_thread(struct pt_decoder *decoder, struct task_id task)
{
	char comm[COMM_SZ] = "";

	if (!decoder->request.describe(decoder->request.context, &task, comm))
		return NULL;
	struct pt_thread *thread = pt_threads_get(&decoder->threads, task);

	memcpy(thread->calls.comm, comm, COMM_SZ);
	return thread;
}

static void begin_unknown_gap(struct pt_decoder *decoder, struct pt_lane *lane, enum gap_reason reason)
{
	pt_threads_doubt(&decoder->threads, lane->flow.now_ns);
	calls_gap(&lane->unknown, lane->flow.now_ns, reason, NULL);
}

static bool resume(struct pt_decoder *decoder, struct pt_lane *lane, struct pt_thread *thread)
{
	enum evidence evidence = attribution_enter(&lane->attribution);

	if (thread->running ||
	    !pt_thread_resume(&decoder->threads, thread, code_view(decoder->code, thread->calls.task.pid),
			      lane->flow.now_ns, first_ip(lane), evidence)) {
		attribution_doubt(&lane->attribution);
		thread->slice_end_ns = 0;
		return false;
	}
	thread->slice_end_ns = lane->slice.end_ns;
	thread->calls.cpu = lane->cpu;
	return true;
}

static void enter(struct pt_decoder *decoder, struct pt_lane *lane)
{
	bool known = lane->slice.task.tid != ID_UNKNOWN;
	struct pt_thread *thread = known ? take_thread(decoder, lane->slice.task) : NULL;

	if (thread && resume(decoder, lane, thread)) {
		lane->thread = thread;
		flow_begin(&lane->flow, lane->batch, lane->run);
		lane->step = STEP_FOLLOW;
		return;
	}
	if (thread || !known)
		begin_unknown_gap(decoder, lane, GAP_UNKNOWN_THREAD);
	flow_skip(&lane->flow);
	go(lane, STEP_LEAVE, lane->run->end_ns);
}

static void leave(struct pt_decoder *decoder, struct pt_lane *lane)
{
	struct pt_thread *thread = lane->thread;
	u64 ns = lane->flow.now_ns;

	/* Another thread may have left its CPU meanwhile, and come here. */
	if (lane->unknown.gap.reason)
		pt_threads_doubt(&decoder->threads, ns);
	calls_gap(&lane->unknown, ns, GAP_NONE, NULL);
	lane->thread = NULL;
	if (thread) {
		thread->running = false;
		thread->resume_ip = lane->flow.resume_ip;
		if (!thread->resume_ip)
			pt_thread_lose(thread, ns);
		if (lane->run->end != RUN_TO_PSB)
			calls_gap(&thread->calls, ns, lane->run->end == RUN_TO_KERNEL ? GAP_KERNEL : GAP_NONE,
				  NULL);
	}
	next_run(lane);
}

static u64 missing_until(const struct pt_decoder *decoder, const struct pt_lane *lane)
{
	return lane->run->end_ns == UINT64_MAX ? decoder->request.end_ns : lane->run->end_ns;
}

/* A stretch with no trace is a gap for each thread that had a time slice in it. */
static void begin_missing(struct pt_decoder *decoder, struct pt_lane *lane)
{
	u64 ns = lane->flow.now_ns;
	struct time_slice slice = attribution_pass(&lane->attribution, ns);
	struct pt_thread *thread = slice.task.tid > 0 ? take_thread(decoder, slice.task) : NULL;

	if (thread && !thread->running) {
		pt_thread_lose(thread, ns);
		calls_gap(&thread->calls, ns, lane->run->missing, NULL);
		thread->calls.cpu = lane->cpu;
		thread->running = true;
		lane->thread = thread;
	} else if (thread || slice.task.tid == ID_UNKNOWN) {
		begin_unknown_gap(decoder, lane, lane->run->missing);
	}
	go(lane, STEP_END_MISSING, MIN(slice.end_ns, missing_until(decoder, lane)));
}

static void end_missing(struct pt_decoder *decoder, struct pt_lane *lane)
{
	u64 ns = lane->flow.now_ns;

	if (lane->unknown.gap.reason)
		pt_threads_doubt(&decoder->threads, ns);
	calls_gap(lane->thread ? &lane->thread->calls : &lane->unknown, ns, GAP_NONE, NULL);
	if (lane->thread)
		lane->thread->running = false;
	lane->thread = NULL;
	if (ns < missing_until(decoder, lane))
		lane->step = STEP_BEGIN_MISSING;
	else
		next_run(lane);
}

static void take_step(struct pt_decoder *decoder, struct pt_lane *lane, u64 until_ns)
{
	switch (lane->step) {
	case STEP_CHOOSE:
		choose(decoder, lane);
		break;
	case STEP_ENTER:
		enter(decoder, lane);
		break;
	case STEP_FOLLOW:
		if (flow_follow(&lane->flow, &lane->thread->calls,
				code_view(decoder->code, lane->thread->calls.task.pid), until_ns))
			go(lane, STEP_LEAVE, lane->run->end_ns);
		break;
	case STEP_LEAVE:
		leave(decoder, lane);
		break;
	case STEP_BEGIN_MISSING:
		begin_missing(decoder, lane);
		break;
	default:
		end_missing(decoder, lane);
	}
}

/* A thread may have run on a CPU whose part of the snapshot begins later than the others'. */
static void start(struct pt_decoder *decoder)
{
	decoder->started = true;
	for (size_t i = 0; i < decoder->lanes.count; i++) {
		struct pt_lane *lane = decoder->lanes.items[i];
		u64 own_ns = splitter_first_ns(lane->splitter);

		lane->overwritten = (struct pt_run){ .missing = GAP_LOST,
						     .start_ns = decoder->first_ns,
						     .end_ns = own_ns };
		lane->run = &lane->overwritten;
		if (decoder->request.snapshot && lane->cpu != ID_UNKNOWN && own_ns > decoder->first_ns)
			go(lane, STEP_BEGIN_MISSING, decoder->first_ns);
		else
			next_run(lane);
		if (lane->step != STEP_DONE)
			heap_push(&decoder->waiting, lane->flow.now_ns, lane);
	}
}

int pt_decoder_catch_up(struct pt_decoder *decoder, u64 ns, struct error *err)
{
	struct heap *waiting = &decoder->waiting;

	if (!decoder->started)
		start(decoder);
	while (waiting->entries.count && heap_least(waiting) < ns && !decoder->output.failed) {
		struct pt_lane *lane = heap_top(waiting);
		u64 until_ns = MIN(ns - 1, heap_second(waiting));

		take_step(decoder, lane, until_ns);
		if (lane->step != STEP_DONE) {
			heap_move_top(waiting, lane->flow.now_ns);
			continue;
		}
		decoder->latest_ns = MAX(decoder->latest_ns, lane->flow.now_ns);
		heap_pop(waiting);
	}
	if (decoder->output.failed)
		*err = decoder->output.failure;
	return decoder->output.failed ? -1 : 0;
}

int pt_decoder_finish(struct pt_decoder *decoder, u64 *ns, struct error *err)
{
	if (pt_decoder_catch_up(decoder, UINT64_MAX, err))
		return -1;
	*ns = MAX(*ns, decoder->latest_ns);
	pt_threads_end_all(&decoder->threads, *ns);
	return pt_decoder_catch_up(decoder, UINT64_MAX, err);
}

void pt_decoder_remapped(struct pt_decoder *decoder, s32 pid)
{
	code_forget(decoder->code, pid);
}

void pt_decoder_end_thread(struct pt_decoder *decoder, s32 tid, u64 ns)
{
	pt_threads_end(&decoder->threads, tid, ns);
}

void pt_decoder_add_buffer(struct pt_decoder *decoder, s32 cpu, s32 tid, const struct pt_piece *pieces,
			   size_t piece_count)
{
	struct pt_lane *lane = NEW(struct pt_lane);

	*lane = (struct pt_lane){
		.cpu = cpu,
		.splitter = splitter_new(&decoder->request.timing, pieces, piece_count,
					 decoder->request.start_ns),
		.attribution = { .slices = decoder->request.slices, .cpu = cpu, .tid = tid },
		.unknown = { .output = &decoder->output, .task = UNKNOWN_TASK, .cpu = cpu },
	};
	lane->batch = splitter_next(lane->splitter);
	u64 first_ns = splitter_first_ns(lane->splitter);

	if (first_ns && (!decoder->first_ns || first_ns < decoder->first_ns))
		decoder->first_ns = first_ns;
	array_push(&decoder->lanes, lane);
}

u64 pt_decoder_first_ns(const struct pt_decoder *decoder)
{
	return decoder->first_ns;
}

const struct pt_output *pt_decoder_output(const struct pt_decoder *decoder)
{
	return &decoder->output;
}

struct pt_decoder *pt_decoder_new(const struct pt_decoder_request *request)
{
	struct pt_decoder *decoder = NEW(struct pt_decoder);

	decoder->request = *request;
	decoder->output.sink = request->sink;
	decoder->threads.output = &decoder->output;
	decoder->code = code_new(request->spaces);
	return decoder;
}

void pt_decoder_free(struct pt_decoder *decoder)
{
	if (!decoder)
		return;
	for (size_t i = 0; i < decoder->lanes.count; i++) {
		flow_free(&decoder->lanes.items[i]->flow);
		splitter_free(decoder->lanes.items[i]->splitter);
		free(decoder->lanes.items[i]);
	}
	free(decoder->lanes.items);
	heap_free(&decoder->waiting);
	pt_threads_free(&decoder->threads);
	code_free(decoder->code);
	free(decoder);
}
