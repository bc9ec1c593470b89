/* Where a stretch of one thread's time went: the causes, and the chains of waits that lead to them. */
#pragma once

#include "analyze/traffic/gaps.h"

#define CHAIN_MAX 16 /* links */

enum cause_kind {
	CAUSE_RUNNING,
	CAUSE_CPU,
	CAUSE_TIMER,
	CAUSE_DISK,
	CAUSE_NETWORK,
	CAUSE_INTERRUPT,
	CAUSE_OUTSIDE,
	CAUSE_STOPPED,
	CAUSE_UNFINISHED,
	CAUSE_LOST,
	CAUSE_UNKNOWN,
	CAUSE_BUSY,
	CAUSE_UNCLEAR,
	CAUSE_KIND_COUNT
};

/* One thread at one place: waiting for the next link of a chain, or at its end. */
struct chain_step {
	const struct actor *actor;
	const struct call_name *call; /* or NULL */
	u64 ns, count;		      /* of the path; of the separate waits in it */
	const struct stack *stack;    /* the heaviest, or NULL */
	/* In samples where `sampled`, and otherwise in nanoseconds. */
	u64 stack_weight, total_weight;
	bool sampled;
	enum stack_label label;
	/* Where no one stack has most of the samples: the deepest callers that do. Its depth may be 0. */
	struct stack common;
	u64 common_weight;
};

struct link {
	struct chain_step step;
	const struct link *waiter; /* NULL for the thread that is being explained */
	bool unborn;		   /* it waited for nothing but to be started by the next */
	bool from_birth;	   /* the next answers for time before this wait too */
	bool inferred;		   /* order alone says that it waited for the next */
	enum gap_kind awaits;	   /* where a request was followed */
	bool deeper;		   /* the links between it and the chain's end are left out */
	u32 depth;
};

/* Time that went to one thing, in one program and one syscall. */
struct cause {
	enum cause_kind kind;
	enum cause_kind doing; /* of other work, what that was; otherwise `kind` */
	u64 ns;
	u64 key;       /* equal for the like cause of another subject */
	u64 median_ns; /* what a median request spends on it */
	bool crosses_loss;
	bool inferred;		  /* most of it rests on order alone */
	enum request_queue queue; /* where a request lay for most of it */
	u64 threads, objects;	  /* that share `ns`. The rest describes the heaviest. */
	struct chain_step step;
	u64 running_ns;		   /* of a flush, the time on a CPU */
	const struct link *waiter; /* the last link of its heaviest chain, or NULL */
	const struct actor *other; /* who most often woke it from outside, or had its CPU; or NULL */
	u64 other_ns;
	size_t index; /* while causes are being sorted */
};

/* Some time on the path, which one thread spent on one cause. */
struct path_stretch {
	const struct timeline_thread *thread;
	u64 from_ns, to_ns;
	size_t cause; /* its index */
};

struct explanation {
	const struct timeline_thread *thread;
	u64 from_ns, to_ns;
	u64 kind_ns[CAUSE_KIND_COUNT];
	ARRAY(struct cause) causes;	 /* the longest first; they add up to the whole */
	ARRAY(struct path_stretch) path; /* the latest first; empty unless it was asked for */
	struct arena arena;
};

/* "running", "cpu" and so on. */
extern const char *const cause_kind_names[CAUSE_KIND_COUNT];

/* NULL, "socket" and "accept". */
extern const char *const request_queue_names[REQUEST_QUEUE_COUNT];

/* The weightiest that a step of its chain has. */
enum stack_label cause_label(const struct cause *cause);
/* Puts first those that exceed a median request's by most, and of equals the longest. */
void explanation_sort(struct explanation *explanation);
void explanation_free(struct explanation *explanation);

/* Fills `links`, the outermost first, and returns how many there are. */
size_t cause_chain(const struct cause *cause, const struct link *links[CHAIN_MAX]);
