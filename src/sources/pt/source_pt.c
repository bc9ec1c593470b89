/*
 * The group pt. A processor writes its trace several times faster than that can be decoded, and shows it to
 * us only in large steps. So it goes to a temporary perf.data, which is imported at the end or at a snapshot.
 *
 * Without a record of every switch, branches land on the wrong thread. So tracking starts on all CPUs before
 * PT starts on any, and stops after it.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/scratch.h"
#include "capture/source.h"
#include "import/import.h"
#include "pt/gap_reasons.h"
#include "sources/pt/clocks.h"
#include "sources/pt/config.h"
#include "sources/pt/held_files.h"
#include "sources/pt/perf_stream.h"

/* Of each CPU's switch records, a flight recorder keeps between once and twice this much. */
#define SWITCHES_SZ ((size_t)1 << 20)
#define SLOW_TO_DECODE_SZ ((u64)64 << 20)

struct pt_cpu_state {
	struct recorder *recorder;
	struct pt_cpu_buffers buffers;
	struct buffer switches[2]; /* the older first */
	bool had_trace;		   /* in the last round */
};

struct recorder {
	struct source source;
	struct sink forwarder;
	struct capture *capture;
	struct feed *feed;
	bool wants_calls, wants_gaps;
	struct pt_choice choice;
	struct pt_scope scope;
	ARRAY(struct pt_cpu_state *) cpus;
	struct pt_clocks clocks;
	struct map files;
	struct stream stream;
	off_t snapshot_at; /* where the undecoded snapshot starts in the stream; 0 if there is none */
	bool tracing, stream_failed;
};

static bool is_wanted(const struct recorder *self, const struct event_type *type)
{
	if (type == &pt_call_type)
		return self->wants_calls;
	return type == &pt_gap_type ? self->wants_gaps : type == &note_event_type;
}

static int forward(struct sink *sink, const struct event *event, struct error *err)
{
	struct recorder *self = CONTAINER_OF(sink, struct recorder, forwarder);
	struct event moved = *event;

	if (!is_wanted(self, event->type))
		return 0;
	moved.ts = pt_clocks_convert(&self->clocks, event->ts);
	moved.dur = event->dur ? pt_clocks_convert(&self->clocks, event_end(event)) - moved.ts : 0;
	return capture_emit(self->capture, &moved, err);
}

static int decode(struct recorder *self, struct error *err)
{
	struct import_request request = {
		.fd = self->stream.fd,
		.name = "the temporary file of Intel PT",
		.named_only = self->scope.named_only,
		.alone = !target_config(self->capture->target)->follow,
		.locate = held_files_locate,
		.context = &self->files,
	};

	if (import_run(&request, &self->forwarder, err))
		return -1;
	if (self->snapshot_at && (ftruncate(self->stream.fd, self->snapshot_at) ||
				  lseek(self->stream.fd, self->snapshot_at, SEEK_SET) < 0))
		return error_set(err, "cannot shorten %s: %s", SCRATCH_NAME, strerror(errno));
	self->snapshot_at = 0;
	return 0;
}

/* Returns an errno, or 0. */
static int switch_all(struct recorder *self, bool tracking, unsigned long request)
{
	int error = 0;

	for (size_t i = 0; i < self->cpus.count; i++) {
		const struct pt_cpu_buffers *buffers = &self->cpus.items[i]->buffers;

		if (pmu_control(tracking ? buffers->tracking_fd : buffers->trace_fd, request, 0))
			error = errno;
	}
	return error;
}

static void recorder_stop(struct source *source)
{
	struct recorder *self = (struct recorder *)source;

	switch_all(self, false, PERF_EVENT_IOC_DISABLE);
	switch_all(self, true, PERF_EVENT_IOC_DISABLE);
	self->tracing = false;
}

/* A full disk ends this source alone, and what it has written is still decoded. */
static void write_stream(struct recorder *self)
{
	struct error err;

	if (!self->stream_failed && stream_flush(&self->stream, &err)) {
		self->stream_failed = true;
		recorder_stop(&self->source);
		note_add(self->capture->notes, "Intel PT stops here: %s", err.text);
	}
	self->stream.buf.size = 0;
}

static void keep_switch(struct pt_cpu_state *cpu, const void *record, size_t size)
{
	if (cpu->switches[1].size >= SWITCHES_SZ) {
		struct buffer oldest = cpu->switches[0];

		cpu->switches[0] = cpu->switches[1];
		cpu->switches[1] = oldest;
		cpu->switches[1].size = 0;
	}
	buffer_add(&cpu->switches[1], record, size);
}

static void take_record(void *owner, const struct perf_event_header *record)
{
	struct pt_cpu_state *cpu = owner;
	struct recorder *self = cpu->recorder;
	struct cursor whole = cursor_over(record, record->size), body = whole;
	u32 type = record->type;
	struct perf_stream_trailer trailer;
	bool of_tasks = type == PERF_RECORD_MMAP2 || type == PERF_RECORD_COMM || type == PERF_RECORD_FORK ||
			type == PERF_RECORD_EXIT;

	memcpy(&trailer, whole.end - sizeof(trailer), sizeof(trailer));
	cursor_take(&body, sizeof(struct perf_event_header));
	u64 ns = pt_clocks_convert(&self->clocks, trailer.time_ns);

	if (type == PERF_RECORD_MMAP2)
		held_files_add_record(&self->files, body, ns);
	if (type == PERF_RECORD_LOST) {
		cursor_u64(&body);
		losses_add(self->capture->losses, (struct lost){
							  .source = "pt",
							  .cause = LOSS_BUFFER_FULL,
							  .count = cursor_u64(&body),
							  .first_ns = ns,
							  .last_ns = ns,
						  });
	} else if (type == PERF_RECORD_AUX) {
		cursor_take(&body, 2 * sizeof(u64));
		if (cursor_u64(&body) & PERF_AUX_FLAG_TRUNCATED) {
			losses_add(self->capture->losses,
				   (struct lost){
					   .source = "pt",
					   .cause = LOSS_BUFFER_FULL,
					   .count = LOST_UNCOUNTED,
					   .first_ns = ns,
					   .last_ns = MAX(ns, clock_ns(CLOCK_MONOTONIC)),
				   });
			cpu->had_trace = true;
		}
	}
	if (self->scope.overwrite && !of_tasks)
		keep_switch(cpu, whole.at, cursor_left(&whole));
	else
		buffer_add(&self->stream.buf, whole.at, cursor_left(&whole));
}

/* The kernel disables an event whose buffer is full. The record that says so may be lost or yet to come. */
static void take_trace(struct recorder *self, struct pt_cpu_state *cpu, u64 tsc)
{
	struct pt_bytes bytes = pt_cpu_new_trace(&cpu->buffers);

	perf_stream_add_trace(&self->stream.buf, cpu->buffers.cpu, tsc, &bytes);
	pt_cpu_release_trace(&cpu->buffers, &bytes);
	if (self->tracing && (bytes.sizes[0] || cpu->had_trace))
		pmu_control(cpu->buffers.trace_fd, PERF_EVENT_IOC_ENABLE, 0);
	cpu->had_trace = bytes.sizes[0];
	write_stream(self);
}

/* All CPUs pause together, so that it ends at one moment. Tracking goes on. False if it is empty. */
static bool take_snapshot(struct recorder *self)
{
	struct buffer trace = { 0 };
	bool wrapped = false;

	if (self->snapshot_at || self->stream_failed)
		return false;
	if (self->tracing)
		switch_all(self, false, PERF_EVENT_IOC_DISABLE);
	u64 tsc = pt_clocks_pair(&self->clocks);

	for (size_t i = 0; i < self->cpus.count; i++) {
		struct pt_bytes bytes = pt_cpu_snapshot(&self->cpus.items[i]->buffers, &wrapped);

		perf_stream_add_trace(&trace, self->cpus.items[i]->buffers.cpu, tsc, &bytes);
	}
	if (self->tracing)
		switch_all(self, false, PERF_EVENT_IOC_ENABLE);
	for (size_t i = 0; i < self->cpus.count; i++)
		perf_ring_drain(&self->cpus.items[i]->buffers.records, take_record, self->cpus.items[i]);
	write_stream(self);
	if (!trace.size)
		return false;
	self->snapshot_at = lseek(self->stream.fd, 0, SEEK_CUR);
	buffer_free(&self->stream.buf);
	self->stream.buf = trace;
	self->choice.info[PT_INFO_SNAPSHOT] = wrapped;
	perf_stream_add_info(&self->stream.buf, self->choice.info);
	for (size_t i = 0; i < self->cpus.count; i++) {
		const struct buffer *switches = self->cpus.items[i]->switches;

		buffer_add(&self->stream.buf, switches[0].data, switches[0].size);
		buffer_add(&self->stream.buf, switches[1].data, switches[1].size);
	}
	write_stream(self);
	buffer_free(&self->stream.buf);
	return true;
}

/* The merge has reached the moment of a snapshot, or the end. */
static int take_marker(void *owner, const void *record, size_t size, struct error *err)
{
	struct recorder *self = owner;
	bool is_end = size;

	if (is_end && self->scope.overwrite && !take_snapshot(self))
		return 0;
	return decode(self, err);
}

static int recorder_dump(struct source *source, struct error *err)
{
	struct recorder *self = (struct recorder *)source;

	if (self->scope.overwrite && take_snapshot(self))
		feed_push(self->feed, clock_ns(CLOCK_MONOTONIC), "", 0);
	return 0;
}

static int recorder_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct recorder *self = (struct recorder *)source;
	u64 tsc = pt_clocks_pair(&self->clocks);

	for (size_t i = 0; i < self->cpus.count; i++) {
		perf_ring_drain(&self->cpus.items[i]->buffers.records, take_record, self->cpus.items[i]);
		if (!self->scope.overwrite)
			take_trace(self, self->cpus.items[i], tsc);
	}
	if (!self->scope.overwrite)
		perf_stream_end_round(&self->stream.buf);
	/* What is written behind a snapshot would go with it. */
	if (!self->snapshot_at)
		write_stream(self);
	if (!self->capture->stopped_ns)
		return 0;
	off_t stream_sz = lseek(self->stream.fd, 0, SEEK_CUR);

	if (!self->scope.overwrite && (u64)stream_sz >= SLOW_TO_DECODE_SZ)
		note_add(self->capture->notes,
			 "decoding %lld MB of Intel PT; --ring keeps only the end of a trace",
			 (long long)stream_sz >> 20);
	feed_push(self->feed, clock_ns(CLOCK_MONOTONIC), "end", strlen("end"));
	return 0;
}

static int recorder_start(struct source *source, struct error *err)
{
	struct recorder *self = (struct recorder *)source;
	const struct timing_setup *scale = &self->clocks.scale;
	u64 *info = self->choice.info;

	if (pt_cpu_read_scale(&self->cpus.items[0]->buffers, &self->clocks.scale, err))
		return -1;
	info[PT_INFO_TIME_SHIFT] = scale->shift;
	info[PT_INFO_TIME_MULT] = scale->mult;
	info[PT_INFO_TIME_ZERO] = scale->zero;
	info[PT_INFO_HAS_TIME_ZERO] = true;
	perf_stream_add_header(&self->stream.buf, &self->scope.trace);
	perf_stream_add_info(&self->stream.buf, info);
	int error = switch_all(self, true, PERF_EVENT_IOC_ENABLE);

	perf_stream_add_target(&self->stream.buf, self->capture->target, &self->files);
	if (stream_flush(&self->stream, err))
		return -1;
	pt_clocks_pair(&self->clocks);
	if (!error && !self->scope.trace.enable_on_exec)
		error = switch_all(self, false, PERF_EVENT_IOC_ENABLE);
	self->tracing = !error;
	pt_clocks_pair(&self->clocks);
	return error ? error_set(err, "cannot enable Intel PT: %s; ktape profile works without it",
				 strerror(error))
		     : 0;
}

static void recorder_free(struct source *source)
{
	struct recorder *self = (struct recorder *)source;

	for (size_t i = 0; i < self->cpus.count; i++) {
		pt_cpu_close(&self->cpus.items[i]->buffers);
		buffer_free(&self->cpus.items[i]->switches[0]);
		buffer_free(&self->cpus.items[i]->switches[1]);
		free(self->cpus.items[i]);
	}
	if (self->stream.fd >= 0)
		close(self->stream.fd);
	held_files_free(&self->files);
	buffer_free(&self->stream.buf);
	free(self->clocks.pairs.items);
	free(self->cpus.items);
	free(self);
}

static int open_cpus(struct recorder *self, struct error *err)
{
	for (int number = 0; number < (int)self->capture->info.cpu_count; number++) {
		struct pt_cpu_state *cpu = NEW(struct pt_cpu_state);
		int opened = pt_cpu_open(&cpu->buffers, &self->scope, number, err);

		cpu->recorder = self;
		if (opened)
			array_push(&self->cpus, cpu);
		else
			free(cpu);
		if (opened < 0)
			return -1;
	}
	return self->cpus.count ? 0
				: error_set(err, "no CPU can run Intel PT; ktape profile works without it");
}

static int recorder_open(struct capture *capture, struct source **source, struct error *err)
{
	bool wants_calls = selection_wants(capture->config->selection, pt_call_type.name);
	bool wants_gaps = selection_wants(capture->config->selection, pt_gap_type.name);

	if (!wants_calls && !wants_gaps)
		return 0;
	struct recorder *self = NEW(struct recorder);

	*self = (struct recorder){
		.source = { .start = recorder_start,
			    .poll = recorder_poll,
			    .dump = recorder_dump,
			    .stop = recorder_stop,
			    .free = recorder_free, },
		.forwarder = { .event = forward },
		.capture = capture,
		.feed = merge_add_feed(capture->merge, take_marker, self),
		.wants_calls = wants_calls,
		.wants_gaps = wants_gaps,
		.stream = { .fd = -1, .name = SCRATCH_NAME },
	};
	*source = &self->source;
	if (pt_choose(&self->choice, err))
		return -1;
	pt_scope_choose(&self->scope, capture, &self->choice);
	if (open_cpus(self, err))
		return -1;
	self->stream.fd = scratch_open(err);
	return self->stream.fd < 0 ? -1 : 0;
}

static int recorder_list(const struct target_request *target, const char *selector, type_fn *found,
			 void *context, struct error *err)
{
	found(context, &pt_call_type);
	found(context, &pt_gap_type);
	return 0;
}

static void recorder_examine(feature_fn *report, void *context)
{
	struct pt_choice choice;
	struct error err;

	report(context, "pt", pt_choose(&choice, &err) ? err.text : NULL);
}

const struct source_type pt_source = {
	.stage = STAGE_EVENTS,
	.open = recorder_open,
	.list = recorder_list,
	.examine = recorder_examine,
};
