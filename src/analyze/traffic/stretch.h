/* The time between two transfers of a request, and the gap in it: the part in which it only waited. */
#pragma once

#include "analyze/traffic/traffic.h"

/* A loop takes up to this many turns from an event to its handler, as asyncio does. */
#define HANDLER_POLLS 4

struct stretch {
	const struct socket_traffic *traffic;
	const struct timeline_thread *thread; /* that has the request at its end */
	const struct traffic_thread *own;
	const struct transfer *start, *end; /* `end` may be NULL */
	u64 from_ns, to_ns;
	size_t first_poll, poll_count; /* of `thread`, in that time */
};

enum gap_kind {
	GAP_NONE, /* the thread's own states tell */
	GAP_DATA, /* bytes from a peer, or a connection to it */
	GAP_JOB,  /* another thread, which then woke the loop */
	GAP_POOL, /* a connection that other requests were using */
	GAP_TIMER,
	GAP_UNCLEAR,
};

/* Where a request lies once its bytes have come. */
enum request_queue {
	QUEUE_NONE,
	QUEUE_SOCKET,
	QUEUE_ACCEPT,
	REQUEST_QUEUE_COUNT
};

/* The request waited from `from_ns` to `ready_ns`, and its thread came to it at `found_ns`. */
struct gap {
	enum gap_kind kind;
	u64 from_ns, ready_ns, found_ns;
	enum request_queue queue; /* where it lay from `ready_ns` on */
	bool inferred;		  /* from order alone */
	const struct connection *connection;
	/* The peer's write, or with none the last that the peer did for the request. May be NULL. */
	const struct transfer *source;
	bool unanswered, connects, resends_syn;
	const struct timeline_thread *worker; /* or NULL */
	u64 job_ns;			      /* until then the worker was at other jobs */
};

static inline bool gap_holds(const struct gap *gap, u64 ns)
{
	return gap->kind && ns > gap->from_ns && ns <= gap->ready_ns;
}
