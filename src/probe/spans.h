/*
 * Pairs the entries of functions with their exits. A call is known by its process and by the stack pointer
 * at its entry, which is the same again at its exit, even if a coroutine has moved to another thread. Every
 * entry becomes exactly one event, apart from the unfinished ones of a snapshot.
 */
#pragma once

#include "model/sink.h"
#include "probe/plan.h"

struct spans {
	const struct probe_plan *plan;
	emit_fn *emit;
	void *owner;
	const u32 *drops; /* probe.bpf.c's array */
	/* The rest starts out zeroed. */
	struct map threads, goroutines;
	struct map holders;   /* the hash of a pid and a stack pointer to the thread that has calls there */
	struct map suspended; /* a pid to the calls of coroutines whose threads have ended */
	struct map starts;    /* pairs.c's */
	bool misses_returns;  /* set it once a kernel function may have returned unseen */
};

struct spans_moment {
	u64 time_ns;
	bool is_last; /* of the trace */
};

/* Takes every kind of record from SITE_ENTRY on. */
int spans_take(struct spans *spans, const struct probe_record *record, size_t size, struct error *err);
/* Reports the calls that are still open as unfinished. They stay open. */
int spans_report_open(struct spans *spans, struct spans_moment moment, struct error *err);
void spans_free(struct spans *spans);
