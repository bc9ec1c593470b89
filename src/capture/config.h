/* What a live trace is asked to do. cli/capture_options.c fills it in, and everything else only reads it. */
#pragma once

#include "base/clock.h"
#include "bpf/query/compile.h"
#include "model/selector.h"
#include "model/thread_tally.h"
#include "target/request.h"

/* A live trace shows a call or wait that has lasted this long, without waiting for its end. */
#define LIVE_BLOCKED_NS (200 * NS_PER_MS)

/* All that it points to must outlive the capture. */
struct capture_config {
	const struct source_type *const *sources; /* up to a NULL */
	const struct target_request *target;
	/* A source asks it about each event that it offers: that is how typos are found. */
	struct selection *selection;
	struct selection *awaited_probes; /* each must name a probe that is traced; may be NULL */
	bool live;			  /* someone is watching, rather than recording */
	bool flight_recorder;		  /* only the latest events are kept */
	u64 round_ns;			  /* between two looks at the rings; under a second */
	u64 limit_ns;			  /* of the trace's length, or 0 */
	u64 buffer_sz;			  /* of each source's ring, or 0 for sizes that suit the machine */

	struct question question;  /* the filter, and what to count */
	struct count_sink *counts; /* takes what the kernel counts; the stream has only the rest */
	/* If set, completed syscalls are only added up. It gets the sums at each dump and at the end. */
	struct tally_sink *tallies;
	/* May refuse the trace once it is known which types were chosen. May be NULL. */
	int (*check_types)(void *context, const struct event_type *const *types, size_t count,
			   struct error *err);
	void *check_context;

	u32 data_sz;	     /* kept of each data buffer of a syscall */
	u32 probe_string_sz; /* kept of each string of a probe */
	bool environment;    /* keep that of each execve */
	/* The syscalls that are decoded less than in full. May be NULL. */
	const struct call_depths *call_depths;

	bool event_stacks; /* put a stack on each syscall, probe and tracepoint */
	u32 sample_hz;
	u64 min_wait_ns;
	u32 runtimes;	    /* a bit for each enum runtime_kind whose frames are named */
	bool source_lines;  /* read from DWARF, with inlined calls */
	bool origins;	    /* provide the capture's `origins` */
	u64 tables_sz;	    /* the memory for symbols and unwind tables; 0 for no limit */
	bool lazy_mappings; /* learn of new mappings once a round, which is cheaper, and not at once */
};
