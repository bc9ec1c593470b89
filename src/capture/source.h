/*
 * What a live source is, and what it may use. The file source_NAME.c defines NAME_source, and the build
 * finds it by that name.
 */
#pragma once

#include "bpf/loader.h"
#include "cli/options.h"
#include "model/selector.h"
#include "model/sink.h"
#include "target/target.h"

/* Sources open and start in this order, and stop in reverse, so that the first event has its context. */
enum source_stage {
	STAGE_CONTEXT, /* tracking of switches, mappings and tasks */
	STAGE_STATE,   /* what was there before the trace */
	STAGE_EVENTS,
	STAGE_COUNT
};

/* What sources share. */
struct capture {
	const struct options *options;
	struct selection *selection; /* ask it about each event that you offer: that is how typos are found */
	bool live;		     /* someone is watching, rather than recording */
	struct target *target;
	struct merge *merge;
	struct losses *losses;
	struct groundwork *ground;	  /* NULL until a source needs it */
	struct stacker *stacker;	  /* NULL unless stacks are taken */
	struct selection *awaited_probes; /* tell it of each probe that is traced; may be NULL */
	struct trace_info info;
	u64 started_ns; /* 0 until every source has started */
	u64 stopped_ns; /* 0 until the sources begin to stop */
};

/* An implementation starts with this structure. Every member but `free` may be NULL. */
struct source {
	int (*start)(struct source *source, struct error *err);
	/* Comes before each round of the merge, and once more after `stop`. */
	int (*poll)(struct source *source, u64 now_ns, struct error *err);
	/* Sees every event of every source, in order, and may add to it. False drops it. */
	bool (*decorate)(struct source *source, struct event *event);
	void (*stop)(struct source *source);
	void (*free)(struct source *source);
	/* For a snapshot or a new file: tells what is there now, such as spans under way, as unfinished. */
	int (*dump)(struct source *source, struct error *err);
};

typedef void type_fn(void *context, const struct event_type *type);
/* `problem` is NULL for a feature that works, and otherwise gives the cause and the remedy. */
typedef void feature_fn(void *context, const char *feature, const char *problem);

/* Every member but `open` may be NULL. */
struct source_type {
	enum source_stage stage;
	const struct option_spec *options;
	/* Loads, but does not attach. Sets `*source`, even to fail, unless it has nothing to do. */
	int (*open)(struct capture *capture, struct source **source, struct error *err);
	/* The events that it offers. Where those depend on a file or process, `selector` or -p names it. */
	int (*list)(const struct options *options, const char *selector, type_fn *found, void *context,
		    struct error *err);
	/* Selectors, parted by spaces, that doctor tries one by one. */
	const char *trials;
	/* For features that no trial covers. */
	void (*examine)(feature_fn *report, void *context);
};

/* Call it from a feed's `take`. */
int capture_emit(struct capture *capture, struct event *event, struct error *err);
/* Tells the user, and the recording, of something that is missing or inexact. */
void capture_note(struct capture *capture, const char *format, ...) PRINTF_LIKE(2);
/* Gives an opened object the map `traced` and its `config` (in its rodata), and loads it. */
int capture_load(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		 const char *what, struct error *err);
/* --buffer-size or else `usual_sz`, rounded up to `least_sz` times a power of two. */
size_t capture_buffer_sz(const struct capture *capture, size_t least_sz, size_t usual_sz);
/* Before loading: sizes a ring by that. */
void capture_size_ring(struct capture *capture, struct bpf_map *ring, size_t usual_sz);
/* After loading: has the merge read it. */
int capture_read_ring(struct capture *capture, struct bpf_map *ring, size_t record_sz, take_fn *take,
		      void *owner, struct error *err);

/* An event of `type` that happened when and where the record says. */
static inline struct event event_from_head(const struct event_type *type, const struct record_head *head,
					   const struct value *args)
{
	struct event event = { type, head->time_ns, 0, head->cpu, head->pid, head->tid, .args = args };

	memcpy(event.comm, head->comm, COMM_SZ);
	return event;
}
