/* Reads a recording into a sink: every whole chunk, whatever has happened to the rest. */
#pragma once

#include "model/sink.h"

struct reader;

/* What the last reader_run() could not read. Each damaged stretch is also a loss event in the stream. */
struct reader_report {
	bool cut;	   /* the file does not end with a recording's last chunk */
	u64 damaged_count; /* stretches */
	u64 damaged_sz, first_damaged_at;
};

/* `fd` stays the caller's. It may be a pipe, or a file that other readers share. `name` is for messages. */
struct reader *reader_new(int fd, const char *name);
void reader_free(struct reader *reader);

/*
 * Skips, without unpacking them, the chunks that lie wholly outside this range, given as nanoseconds since
 * the start of the trace. Events of the other chunks still come, in or out of range.
 */
void reader_set_range(struct reader *reader, u64 from_ns, u64 to_ns);
/* Starts, feeds and finishes `sink`. On a file that can seek, it may be called again for another pass. */
int reader_run(struct reader *reader, struct sink *sink, struct error *err);
/* A pass for a caller that pulls events. The result is what a sink's start would be given. */
const struct trace_info *reader_begin(struct reader *reader, struct error *err);
/* 1 with an event that lasts until the next call, 0 at the end. */
int reader_next(struct reader *reader, struct event *event, struct error *err);
/* How far the current run has got, in bytes. */
u64 reader_position(const struct reader *reader);
const struct reader_report *reader_report(const struct reader *reader);
