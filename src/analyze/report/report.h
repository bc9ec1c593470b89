/* The sums behind ktape report. Once it is finished, each list but those of stacks has its largest first. */
#pragma once

#include "analyze/filter.h"
#include "analyze/report/histogram.h"
#include "analyze/why/why.h"
#include "model/loss.h"

/* The events of one name. */
struct timing {
	const char *name;
	u64 count, errors;
	struct histogram times; /* of those whose length is known */
};

struct timings {
	ARRAY(struct timing *) rows;
	struct map by_name;
};

/* The I/O on one file, pipe or socket. */
struct io_total {
	const char *name;
	u64 reads, read_sz, writes, written_sz, flushes;
	u64 ns;
};

/* The calls of one syscall that failed with one errno, on one object. */
struct failure {
	const char *object; /* "" if it has none */
	const char *syscall;
	u32 error;
	u64 count, ns;
};

struct loss_total {
	const char *source;
	enum loss_cause cause;
	u64 count, stretches, ns;
	bool uncounted;
};

struct thread_total {
	const struct timeline_thread *thread;
	u64 state_ns[THREAD_STATE_COUNT];
	u64 waits, preemptions;
};

struct stack_total {
	const struct stack *stack;
	u64 weight;
};

struct stack_totals {
	ARRAY(struct stack_total) rows;
	u64 weight; /* of all, those with no stack too */
};

struct report {
	struct sink sink;
	struct why *why;    /* it has no subject if the recording has nothing to explain */
	bool cut;	    /* the recording lacks its end */
	u64 from_ns, to_ns; /* what it covers, since the start of the trace */
	u64 event_count;
	struct timings calls, probes, interrupts, other_spans;
	ARRAY(struct io_total *) io;
	ARRAY(struct failure *) failures;
	ARRAY(struct loss_total *) losses;
	ARRAY(const char *) notes;
	ARRAY(struct thread_total) threads;
	struct histogram delay;		    /* every wait for a CPU */
	struct stack_totals samples, waits; /* in samples; in nanoseconds */

	struct filter_run scope;
	struct map timing_by_type, io_by_name, failure_by_key, loss_by_source[LOSS_CAUSE_COUNT];
	struct arena arena;
	struct buffer scratch;
};

/*
 * Feed it as a sink, call report_conclude(), and release it with sink_free(). It sums up only the threads and
 * the time of `scope`, but wants every event: a state, or a chain of waits, may begin and end anywhere.
 */
struct report *report_new(const struct filter *scope);
void report_conclude(struct report *report, bool cut);
bool report_covers(struct report *report, const struct event *event);
bool report_covers_thread(const struct report *report, const struct timeline_thread *thread);
/* Never on a connection whose requests cannot be told apart. */
bool report_covers_request(const struct report *report, const struct request *request);
/* Adds what the tables call an event that is no syscall: "block:io", "irq:softirq NET_RX", "pt:call main". */
void report_name_event(struct buffer *out, const struct event *event);
/* Adds each of the thread's waits for a CPU. */
void report_delays(const struct report *report, const struct timeline_thread *thread,
		   struct histogram *delay);
