/* What a request was waiting for between two of its transfers, while its threads were free to do other
 * things. */
#pragma once

#include "analyze/traffic/traffic.h"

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
	/* The peer's write; or if that never came, the last that the peer did for the request. May be NULL.
	 */
	const struct transfer *source;
	bool unanswered, connects, resends_syn;
	const struct timeline_thread *worker; /* or NULL */
	u64 job_ns;			      /* until then the worker was at other jobs */
};

/* The transfer of the same owner at which the time before this one begins, or NULL. */
const struct transfer *gap_start(const struct socket_traffic *traffic, const struct transfer *transfer);
/* Between `start` and `end`, either of which may be NULL. With no `end`, `thread` had the request at
 * `now_ns`. */
struct gap gap_find(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		    const struct transfer *start, const struct transfer *end, u64 now_ns);
/* What a thread's wait was for, if that is a connection or an answer that its states do not show. */
struct gap gap_of_wait(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		       const struct segment *wait);

static inline bool gap_holds(const struct gap *gap, u64 ns)
{
	return gap->kind && ns > gap->from_ns && ns <= gap->ready_ns;
}

static inline bool call_awaits_input(const struct call_name *call)
{
	return call->action == CALL_READ || call->action == CALL_POLL || call->action == CALL_ACCEPT;
}
