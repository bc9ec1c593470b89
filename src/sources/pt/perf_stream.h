/* A perf.data of the pipe form, in a temporary file, for import to read. */
#pragma once

#include "base/map.h"
#include "base/stream.h"
#include "import/format.h"
#include "sources/pt/buffers.h"
#include "target/target.h"

/* What PT_SAMPLE_TYPE makes each of the kernel's records end with. */
struct perf_stream_trailer {
	s32 pid, tid;
	u64 time_ns, cpu, id;
};

/* Each adds to `out`. */
void perf_stream_add_header(struct buffer *out, const struct perf_event_attr *attr);
void perf_stream_add_info(struct buffer *out, const u64 info[PT_INFO_COUNT]);
/* The threads and mappings that it has now. Their files go into `files`, for held_files.h. */
void perf_stream_add_target(struct buffer *out, struct target *target, struct map *files);
void perf_stream_add_trace(struct buffer *out, int cpu, u64 tsc, const struct pt_bytes *bytes);
void perf_stream_end_round(struct buffer *out);
