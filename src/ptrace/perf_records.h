/* Turns the records of perf events on the user's own tasks into cpu:sample, sched:switch and sched:state. */
#pragma once

#include <linux/perf_event.h>

#include "capture/source.h"
#include "ptrace/tasks.h"

/* What each record has: a sample at its start, and any other at its end. */
#define PERF_ORIGIN_TYPE (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)

struct perf_origin {
	s32 pid, tid;
	u64 time_ns;
	u32 cpu, reserved;
};

struct perf_decoder;

struct perf_decoder *perf_decoder_new(struct capture *capture, bool with_samples, bool with_switches);
void perf_decoder_free(struct perf_decoder *decoder);
/* A task that was there before the trace. The command's code is learnt from its exec. */
void perf_decoder_adopt(struct perf_decoder *decoder, const struct task_status *task, bool is_command);
void perf_decoder_poll(struct perf_decoder *decoder, u64 now_ns);
struct perf_origin perf_origin_of(const struct perf_decoder *decoder, const struct perf_event_header *record);
/* A take_fn. */
int perf_decoder_take(void *decoder, const void *record, size_t size, struct error *err);
