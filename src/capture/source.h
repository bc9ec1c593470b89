/*
 * What a live source is, and what it may use. The file source_NAME.c defines NAME_source, and the build
 * finds it by that name.
 */
#pragma once

#include "bpf/loader.h"
#include "bpf/record_event.h"
#include "capture/config.h"
#include "capture/loads.h"
#include "capture/losses.h"
#include "capture/queries.h"
#include "capture/ring.h"
#include "model/note.h"
#include "model/origins.h"
#include "model/sink.h"
#include "target/target.h"

/* Sources open and start in this order, and stop in reverse, so that the first event has its context. */
enum source_stage {
	STAGE_CONTEXT, /* tracking of switches, mappings and tasks, and what was there before the trace */
	STAGE_EVENTS,
	STAGE_COUNT
};

/* A ring of bpf/ring.bpf.h, and who takes its records. */
struct ring_request {
	struct bpf_map *map;
	volatile struct ring_shape *shape;
	struct ring_needs needs;
	take_fn *take;
	void *owner;
};

struct source_ring {
	struct ring_request request;
	struct ring_layout layout;
	struct ring *ring; /* NULL until its object has been loaded */
};

/* What sources share. */
struct capture {
	const struct capture_config *config;
	struct target *target;
	struct drain *drain;
	struct merge *merge;
	struct losses *losses;
	struct queries *queries;
	struct note_sink *notes; /* for what is missing or inexact: the user and the recording get it */
	struct kernel_info *kernel;
	struct trace_info info;
	u64 started_ns; /* 0 until every source has started */
	u64 stopped_ns; /* 0 until the sources begin to stop */
	u64 merged_ns;	/* the stream has come this far: after a burst, well short of the present */

	/* Services that sources/stack offers to those that open after it. NULL unless stacks are taken. */
	struct stack_collector *stack_collector;
	struct stack_decoder *stack_decoder;
	struct origins *origins; /* only if the configuration asks for them */

	/* For the functions below. */
	struct loads loads;
	ARRAY(struct source_ring) rings;
	ARRAY(struct source *) decorators;
	struct sink *sink;
	u64 newest_ns;
};

/* An implementation starts with this structure. Every member but `free` may be NULL. */
struct source {
	int (*start)(struct source *source, struct error *err);
	/* Comes before each round of the merge, and once more after `stop`. */
	int (*poll)(struct source *source, u64 now_ns, struct error *err);
	/* Sees every event of every source, in order, and may add to it. */
	void (*decorate)(struct source *source, struct event *event);
	void (*stop)(struct source *source);
	void (*free)(struct source *source);
	/* For a snapshot or a new file: tells what is there now, such as spans under way, as unfinished. */
	int (*dump)(struct source *source, struct error *err);
};

/* `problem` is NULL for a feature that works, and otherwise gives the cause and the remedy. */
typedef void feature_fn(void *context, const char *feature, const char *problem);

/* Every member but `open` may be NULL. */
struct source_type {
	enum source_stage stage;
	/* Begins to load, and does not attach. Sets `*source`, even to fail, unless it has nothing to do. */
	int (*open)(struct capture *capture, struct source **source, struct error *err);
	/* The events that it offers. `selector` or `target` names any file or process that they depend on. */
	int (*list)(const struct target_request *target, const char *selector, type_fn *found, void *context,
		    struct error *err);
	/* Selectors, parted by spaces, that doctor tries one by one. */
	const char *trials;
	/* For features that no trial covers. */
	void (*examine)(feature_fn *report, void *context);
};

/* Call it from a feed's `take`. */
int capture_emit(struct capture *capture, struct event *event, struct error *err);
/* Before loading: sizes a ring, and has it read once its object is loaded. */
void capture_add_ring(struct capture *capture, const struct ring_request *request);
/*
 * Gives an opened object the shared maps and its `config` (in its rodata), and begins to load it. That is
 * done before any source starts. Until then only the object's global variables may be pointed to.
 */
int capture_load(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		 const char *what, struct error *err);
/* For a source that needs the descriptors sooner. */
int capture_await_loads(struct capture *capture, struct error *err);
/* --buffer-size or else `default_sz`, rounded up to a power of two of pages. */
size_t capture_buffer_sz(const struct capture *capture, size_t default_sz);
