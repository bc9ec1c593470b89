/* A perf.data of the pipe form, in a temporary file, for import to read. */
#pragma once

#include "base/stream.h"
#include "capture/pt/buffers.h"
#include "capture/stack/changes.h"
#include "import/format.h"

#define SPOOL_SAMPLE_TYPE (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* What that makes each of the kernel's records end with. */
struct spool_trailer {
	s32 pid, tid;
	u64 time_ns, cpu, id;
};

/* Each adds to `out`. */
void spool_add_header(struct buffer *out, const struct perf_event_attr *attr);
void spool_add_info(struct buffer *out, const u64 info[PT_INFO_COUNT]);
void spool_add_thread(struct buffer *out, s32 pid, s32 tid, const char *comm, size_t comm_sz);
void spool_add_mapping(struct buffer *out, const struct change *change);
void spool_add_trace(struct buffer *out, int cpu, u64 tsc, const struct pt_bytes *bytes);
void spool_end_round(struct buffer *out);
