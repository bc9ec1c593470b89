/*
 * The walk along a critical path, which goes backwards in time. It keeps a level for each thread of the chain
 * that it is in, and gives each moment to one cause. thread_path.c and request_path.c say where it goes.
 */
#pragma once

#include "analyze/traffic/gaps.h"
#include "analyze/why/causes.h"

/* A thread that the walk has moved to. */
struct level {
	const struct timeline_thread *thread;
	u64 floor_ns; /* where the walk goes back to the level before */
	u64 entered_ns;
	struct link *waiter;
	bool owns_link;
	/* These hold for all that lies behind it too. */
	bool crosses_loss, inferred;
	bool other_work, collects;
	enum request_queue queue;
	/* The threads of the levels before this index went on with other work, so none is gone back to. */
	size_t base;
	size_t shadowed; /* the thread's earlier level, plus 1 */

	/* Where it follows a request, and so may change threads: */
	const struct request *request;
	const struct transfer *next; /* the next of its transfers that the walk will come to, or NULL */
	struct gap gap;
	/* For the step that is being taken. */
	struct step_terms {
		u64 floor_ns;
		bool other_work, inferred;
		enum request_queue queue;
	} terms;
};

/* Time only falls, so each count only falls: it is of the items that start before the walk's time. */
struct position {
	size_t segments, calls, waits, samples;
	size_t level;		       /* plus 1, while the thread has one */
	const struct segment *counted; /* the last of its waits on which time was spent */
	bool placed;
};

struct path_walk {
	const struct timeline *timeline;
	const struct socket_traffic *traffic;
	struct causes *causes;
	struct position *positions; /* for each thread */
	ARRAY(struct level) levels;
	u64 now_ns;
	bool of_process, cut;
	u64 budget; /* of segments to look back over, which keeps the time linear */
};

static inline struct level *walk_top(struct path_walk *walk)
{
	return &walk->levels.items[walk->levels.count - 1];
}

/* How far back the next step may go. */
static inline u64 walk_floor(struct path_walk *walk)
{
	return MAX(walk_top(walk)->floor_ns, walk_top(walk)->terms.floor_ns);
}

/* Whether the thread is in the chain, and waiting for what lies behind it. */
static inline bool walk_has(struct path_walk *walk, const struct timeline_thread *thread)
{
	return walk->positions[thread->index].level > walk_top(walk)->base;
}

struct position *walk_position(struct path_walk *walk, const struct timeline_thread *thread);
/* The present thread's segment at the walk's time, or NULL. */
const struct segment *walk_segment(struct path_walk *walk);
void walk_enter(struct path_walk *walk, struct level level);
void walk_leave(struct path_walk *walk);
/* The present level goes on in another thread. */
void walk_switch(struct path_walk *walk, const struct timeline_thread *thread);
/* The next level, behind a link from the present one. */
struct level walk_level_behind(struct path_walk *walk, const struct timeline_thread *next,
			       const struct call_name *call, bool unborn);
/* Gives the time from `from_ns` on to the piece, and moves the walk there. */
struct chain_step *walk_spend(struct path_walk *walk, struct path_piece piece, u64 from_ns);
