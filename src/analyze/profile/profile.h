/* Adds up stacks as a tree of calls: those of CPU samples, of waits, of both, or of any chosen events. */
#pragma once

#include "base/intern.h"
#include "model/selector.h"
#include "model/sink.h"

enum profile_kind {
	PROFILE_CPU = 1,
	PROFILE_OFF_CPU = 2,
	PROFILE_WALL = PROFILE_CPU | PROFILE_OFF_CPU,
	PROFILE_EVENTS = 4,
};

/* What one event adds. */
enum profile_weight {
	WEIGHT_TIME, /* a span's length, or a sample's period */
	WEIGHT_COUNT,
	WEIGHT_FIELD,
};

/* What stands above the outermost call of each stack. */
enum profile_grouping {
	GROUP_BY_NAME, /* of the thread */
	GROUP_BY_THREAD,
	GROUP_BY_PROCESS,
};

struct profile_request {
	enum profile_kind kind;
	enum profile_weight weight;
	enum profile_grouping grouping;
	struct selection *events; /* of PROFILE_EVENTS */
	const char *field;	  /* of WEIGHT_FIELD: as an expression names it */
};

/* What the tree tells apart. Finer takes more memory. */
enum profile_detail {
	TREE_OF_FUNCTIONS,
	TREE_OF_FRAMES,
};

enum function_kind {
	FUNCTION_USER,
	FUNCTION_KERNEL,
	FUNCTION_GROUP, /* no function: a thread or process, which is the outermost call of each stack */
	FUNCTION_CUT,	/* no function: it stands for the callers that a cut stack lacks */
};

struct profile_function {
	const char *label;	    /* as from frame_label() */
	const char *file, *runtime; /* either may be NULL */
	enum function_kind kind;
	bool is_plumbing; /* of the kernel or a standard library, through which a program waits */
};

/* The first is the root, which has no function. A node comes after its parent. */
struct profile_node {
	u32 parent;
	u32 function;
	u32 frame;	   /* in a TREE_OF_FRAMES */
	bool ends_in_call; /* it is the stack of a wait or another event, and not of a sample */
	u64 self_count, self_weight;
};

struct profile_frame {
	struct frame frame;
	u32 function;
};

struct profile {
	struct profile_request request;
	enum profile_detail detail;
	bool ignores_files; /* functions of one name are one, as they must be across two builds */
	/* The rest starts out zeroed. */
	u32 sample_hz;
	u64 start_ns, end_ns, start_wall_ns; /* the last is 0 if unknown */
	u64 sample_count, wait_count, event_count, total_weight;
	u64 cut_count;	     /* with those that have no stack at all */
	u64 stackless_count; /* those alone */
	u64 unweighed_count; /* events that lack the length or field */
	bool weighs_bytes;
	u64 lost_count;
	bool lost_uncounted;
	ARRAY(struct profile_function) functions;
	ARRAY(struct profile_frame) frames;
	ARRAY(struct profile_node) nodes;
	/* profile.c's own */
	struct intern texts;
	struct map function_by_key, by_frame_id, node_by_edge, node_by_stack, groups, unfinished, verdicts;
	struct buffer label;
};

void profile_start(struct profile *profile, const struct trace_info *info);
/* Takes any event, and passes over those that are not of its kind. */
void profile_add(struct profile *profile, const struct event *event);
/* A sink that does both. It leaves `profile` alone when it is freed. */
struct sink *profile_sink(struct profile *profile);
/* The node at which the event's stack ends. It is added to the tree if need be, with no weight. */
u32 profile_node_of(struct profile *profile, const struct event *event);
void profile_free(struct profile *profile);
/* Fails, with the remedy, if no event was of its kind, or had a stack and a weight. */
int profile_check_filled(const struct profile *profile, struct error *err);

/* False where the weights are of samples whose rate is not known, and so give only shares. */
static inline bool profile_knows_unit(const struct profile *profile)
{
	return profile->request.weight != WEIGHT_TIME || profile->sample_hz || !profile->sample_count;
}
