/* Switches and wake-ups as ftrace's events, from which Perfetto makes CPU tracks and thread states. */
#pragma once

#include "analyze/thread_list.h"
#include "output/perfetto/perfetto_writer.h"

/* Set `out` and `threads`, zero the rest. */
struct perfetto_sched {
	struct buffer *out;
	const struct thread_list *threads;
	struct map cpus;
	bool writing;
};

/* Takes a switch, a wake-up or a task of the state dump. It writes none before perfetto_sched_begin(). */
void perfetto_sched_add(struct perfetto_sched *sched, const struct event *event);
/* Starts the slices of the threads that are running. */
void perfetto_sched_begin(struct perfetto_sched *sched, u64 ts);
void perfetto_sched_finish(struct perfetto_sched *sched);
void perfetto_sched_free(struct perfetto_sched *sched);
