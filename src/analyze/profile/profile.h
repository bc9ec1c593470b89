/* Adds up where time went, by function and as a tree of calls: from CPU samples, from waits, or from both. */
#pragma once

#include "base/intern.h"
#include "model/sink.h"

enum profile_kind {
	PROFILE_CPU = 1,
	PROFILE_OFF_CPU = 2,
	PROFILE_WALL = PROFILE_CPU | PROFILE_OFF_CPU,
};

/* What the tree tells apart. Finer takes more memory. */
enum profile_detail {
	TREE_NONE,
	TREE_OF_FUNCTIONS,
	TREE_OF_FRAMES,
};

enum function_kind {
	FUNCTION_USER,
	FUNCTION_KERNEL,
	FUNCTION_THREAD, /* no function: the name of a thread, which is the outermost call of each stack */
	FUNCTION_CUT,	 /* no function: it stands for the callers that a cut stack lacks */
};

struct profile_function {
	const char *label; /* as from frame_label() */
	const char *file;  /* or NULL */
	enum function_kind kind;
	u64 self_ns, total_ns;
	u64 counted_in; /* the last event in `total_ns`: recursion counts once */
};

/* The first is the root, which has no function. A node comes after its parent. */
struct profile_node {
	u32 parent;
	u32 function;
	u32 frame; /* in a TREE_OF_FRAMES */
	u32 self_count;
	u64 self_ns;
};

struct profile_frame {
	struct frame frame;
	u32 function;
};

struct profile {
	enum profile_kind kind;
	enum profile_detail detail;
	/* The rest starts out zeroed. */
	u32 sample_hz;
	u64 start_ns, end_ns, start_wall_ns; /* the last is 0 if unknown */
	u64 sample_count, wait_count, cut_count, total_ns;
	u64 lost_count;
	bool lost_uncounted;
	ARRAY(struct profile_function) functions;
	ARRAY(struct profile_frame) frames;
	ARRAY(struct profile_node) nodes;
	/* profile.c's own */
	struct intern texts;
	struct map function_by_key, by_frame_id, node_by_edge, unfinished;
	struct buffer label;
	u64 serial;
};

void profile_start(struct profile *profile, const struct trace_info *info);
/* Takes any event, and passes over those that are not of its kind. */
void profile_add(struct profile *profile, const struct event *event);
/* A sink that does both. It leaves `profile` alone when it is freed. */
struct sink *profile_sink(struct profile *profile);
void profile_free(struct profile *profile);
/* Fails, with the remedy, if no event was of its kind. */
int profile_check_filled(const struct profile *profile, struct error *err);
