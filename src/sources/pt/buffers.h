/* One CPU's two perf events, and their buffers: records of tasks and switches, and the trace itself. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "perf/ring.h"
#include "pt/timing.h"
#include "sources/pt/pmu.h"
#include "sources/pt/scope.h"

#define SNAPSHOT_TAIL_SZ 1024

struct pt_cpu_buffers {
	int cpu, trace_fd, tracking_fd;
	struct perf_ring records;
	const char *trace;
	size_t trace_sz;
	/* When overwriting: where the last snapshot ended, and what lay before that. */
	size_t snapshot_end;
	char snapshot_tail[SNAPSHOT_TAIL_SZ];
};

/* Two pieces, since a buffer wraps. */
struct pt_bytes {
	const char *parts[2];
	size_t sizes[2];
	u64 offset; /* in all that the buffer has held */
};

/* Both events are left disabled. Returns 1, or 0 if the CPU is offline, or -1. Close it in any case. */
int pt_cpu_open(struct pt_cpu_buffers *buffers, const struct pt_scope *scope, int cpu, struct error *err);
void pt_cpu_close(struct pt_cpu_buffers *buffers);
/* How perf's clock follows from the TSC. */
int pt_cpu_read_scale(const struct pt_cpu_buffers *buffers, struct timing_setup *scale, struct error *err);

/* The new trace. It stays in place until it is released. */
struct pt_bytes pt_cpu_new_trace(const struct pt_cpu_buffers *buffers);
void pt_cpu_release_trace(struct pt_cpu_buffers *buffers, const struct pt_bytes *bytes);
/* While PT is disabled: what is left since the last snapshot. Sets `*wrapped` if some is gone. */
struct pt_bytes pt_cpu_snapshot(struct pt_cpu_buffers *buffers, bool *wrapped);
