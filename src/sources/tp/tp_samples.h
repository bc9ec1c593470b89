/* Turns the records of tracepoints' perf events into ktape's events. */
#pragma once

#include <linux/perf_event.h>

#include "base/map.h"
#include "capture/source.h"
#include "model/tracepoint.h"

/* With sample_id_all. Without the period, a tracepoint that has a count would give that many samples. */
#define TP_SAMPLE_TYPE \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | \
	 PERF_SAMPLE_RAW)

/* Set `capture`, `own_pid` and `clock_offset_ns`, and zero the rest. */
struct tp_samples {
	struct capture *capture;
	struct map tracepoints; /* by id; owned */
	struct map comms;	/* by tid */
	/* Set where the events are those of whole CPUs, and only some tasks are traced. */
	bool filters_tasks;
	struct map traced; /* tids, with `filters_tasks` */
	s32 exited[1024];  /* the latest tids */
	size_t exit_count;
	s32 own_pid;
	s64 clock_offset_ns; /* perf knows nothing of time namespaces */
};

u64 tp_record_time(const struct tp_samples *samples, const struct perf_event_header *record);
/* Of the event that ktape opened, also for one that a task has inherited. */
u64 tp_sample_event_id(const struct perf_event_header *sample);
void tp_samples_name(struct tp_samples *samples, s32 tid, const char *comm);
/* With `filters_tasks`: passes only the samples of tasks that are traced now, and of those they start. */
void tp_samples_reset_filter(struct tp_samples *samples);
/* For a gap in the records of names. */
void tp_samples_report_missed_forks(struct tp_samples *samples, u64 first_ns, u64 last_ns);
/* A take_fn for a struct tp_samples. It needs the records of names and forks too, as a sample has no name. */
int tp_samples_take(void *owner, const void *record, size_t size, struct error *err);
void tp_samples_free(struct tp_samples *samples);
