/* A perf.data as a file, pipe or directory: its events, its features, and where its records are. */
#pragma once

#include "base/intern.h"
#include "import/records.h"

#define PERF_CPUS_MAX 8192
#define PERF_BUILD_ID_SZ 20

struct recorded_event {
	struct perf_event_attr attr;
	const char *name; /* as perf calls it; NULL if the file does not say */
	size_t index;
};

struct perf_build_id {
	u8 bytes[PERF_BUILD_ID_SZ];
	u8 size;
};

/* Starts out zeroed. A text is NULL where the file does not have it. */
struct perf_file {
	const char *name;
	ARRAY(struct file_range) parts;
	ARRAY(int) owned_fds;
	ARRAY(struct recorded_event *) events;
	struct map events_by_id;
	size_t id_count;
	struct map build_ids; /* by hash_text(0, path) */
	struct intern texts;
	struct buffer tracing_data;
	const char *host, *kernel, *machine, *command_line;
	u32 cpu_count;
	u64 pair_ns, wall_ns;
	bool unfinished; /* it lacks the sections that perf adds at its end */
	bool in_parts, too_many_events;
};

/* `fd` stays the caller's, and may be a pipe or a directory. Call perf_file_close() even if this fails. */
int perf_file_open(struct perf_file *file, int fd, const char *name, struct error *err);
void perf_file_close(struct perf_file *file);
/* The pipe form has its header among its records. Give this each record once. */
void perf_file_learn(struct perf_file *file, const struct record *record);
/* Fails if it has more events than can be kept. */
int perf_file_check(const struct perf_file *file, struct error *err);

/* For perf_file.c and features.c. */
void perf_file_read_feature(struct perf_file *file, u64 feature, struct cursor cur);
void perf_file_read_build_id(struct perf_file *file, u16 misc, struct cursor body);
/* The text up to the first NUL, or else to the end. It lasts as long as the file. */
const char *perf_file_text(struct perf_file *file, struct cursor cur);
