/* Where events go. Live capture, the reader and import all drive this one interface. */
#pragma once

#include "base/error.h"
#include "model/event.h"

/* Facts about a whole trace. No string is NULL. */
struct trace_info {
	u64 start_ns; /* on the trace's clock */
	/* One moment on the trace's clock and on CLOCK_REALTIME; wall_ns is 0 if it is unknown. */
	u64 pair_ns, wall_ns;
	s32 command_pid; /* of the command that was run, or 0 */
	u32 cpu_count;
	u32 sample_hz; /* of cpu:sample, or 0 */
	const char *clock, *host, *kernel, *machine;
	const char *target; /* as the user named it */
	const char *filter; /* the expression that each event had to match, or "" */
};

/*
 * An implementation starts with this structure. The order is start, any events and ticks, finish; after a
 * failure only free is called. Every member but `event` and `free` may be NULL.
 */
struct sink {
	/* `info` stays valid until finish. Its clock pair is renewed as the trace goes on. */
	int (*start)(struct sink *sink, const struct trace_info *info, struct error *err);
	int (*event)(struct sink *sink, const struct event *event, struct error *err);
	/* A live source calls this many times a second, with or without events: the time to flush. */
	int (*tick)(struct sink *sink, struct error *err);
	int (*finish)(struct sink *sink, struct error *err);
	void (*free)(struct sink *sink);
};

static inline int sink_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink->start ? sink->start(sink, info, err) : 0;
}

static inline int sink_tick(struct sink *sink, struct error *err)
{
	return sink->tick ? sink->tick(sink, err) : 0;
}

static inline int sink_finish(struct sink *sink, struct error *err)
{
	return sink->finish ? sink->finish(sink, err) : 0;
}

static inline void sink_free(struct sink *sink)
{
	if (sink)
		sink->free(sink);
}

/* Hands over an event that may still be added to. */
typedef int emit_fn(void *owner, struct event *event, struct error *err);

/* The start of a sink that looks at events on their way to another. */
struct stage {
	struct sink sink;
	struct sink *next; /* owned */
};

/* Sets `event`, and members that pass everything else on. Its free releases the stage with free(3). */
void stage_init(struct stage *stage, struct sink *next,
		int (*event)(struct sink *, const struct event *, struct error *));
void stage_free(struct sink *sink);

/* Hands everything to `first`, then to `second`, and owns both. */
struct sink *sink_tee(struct sink *first, struct sink *second);
