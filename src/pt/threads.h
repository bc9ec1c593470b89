/* The threads that have run, and where each will go on. That is the check on the switch records. */
#pragma once

#include "pt/calls.h"

struct pt_thread {
	struct pt_call_stack calls;
	u64 resume_ip;	  /* 0 if it is not known */
	u64 slice_end_ns; /* of the time slice in which it last ran */
	bool running;	  /* a buffer is in one of its runs */
	bool listed;	  /* in `followed` */
};

/* How well the switch records show that a thread runs. */
enum evidence {
	EVIDENCE_OPEN,	 /* its time slice has no record at its end, so later switches may be missing */
	EVIDENCE_SLICE,	 /* the records at both ends of its time slice name it */
	EVIDENCE_SWITCH, /* and this is the first run since, or the buffer is its own */
};

/* Starts out zeroed, but for the output. */
struct pt_threads {
	struct pt_output *output;
	struct map by_tid;
	ARRAY(s32) followed; /* the tids that may have a stack */
};

/* NULL if there is none. */
struct pt_thread *pt_threads_find(const struct pt_threads *threads, s32 tid);
struct pt_thread *pt_threads_get(struct pt_threads *threads, struct task_id task);
/* After an exec or exit. */
void pt_threads_end(struct pt_threads *threads, s32 tid, u64 ns);
void pt_threads_end_all(struct pt_threads *threads, u64 ns);
/* Some thread has run unseen, so the stack of none that is off its CPU can be trusted. */
void pt_threads_doubt(struct pt_threads *threads, u64 ns);
void pt_threads_free(struct pt_threads *threads);

/* Whether it is known to go on somewhere else, were there no signal. `thread` may be NULL. */
bool pt_thread_is_elsewhere(const struct pt_thread *thread, u64 ip);
/* Starts a run at `ip`. Returns false if the trace says that another thread may have got there instead. */
bool pt_thread_resume(struct pt_threads *threads, struct pt_thread *thread, struct view *view, u64 ns, u64 ip,
		      enum evidence evidence);
/* Forgets its stack, and where it is. */
void pt_thread_lose(struct pt_thread *thread, u64 ns);
