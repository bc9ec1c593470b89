/*
 * What went through a recording's stream sockets, as requests, and which of a thread's reads and writes
 * served which request. It lies beside a timeline, and has that one's threads and times.
 *
 * The two sides of a connection take turns. A request is one turn and its answer, as one side saw them: so
 * where both ends are traced, each exchange is two requests. One that a process asked in order to answer
 * another is that one's child, and the outermost is the owner of all their transfers.
 */
#pragma once

#include "analyze/timeline/timeline.h"

enum connection_side {
	SIDE_UNKNOWN,
	SIDE_ANSWERS,
	SIDE_ASKS,
};

enum connection_order {
	ORDER_TURNS,
	ORDER_PIPELINED,
	ORDER_MULTIPLEXED,
	CONNECTION_ORDER_COUNT
};

enum transfer_kind {
	TRANSFER_READ,
	TRANSFER_WRITE,
	TRANSFER_ACCEPT,
	TRANSFER_CONNECT,
	/* The rest move no request's bytes. */
	TRANSFER_DOORBELL,  /* a few bytes to a pipe or an eventfd, as a worker wakes an event loop with */
	TRANSFER_GOROUTINE, /* a goroutine makes a call */
	TRANSFER_PREEMPTED, /* a signal finds a goroutine at work */
};

/* A read's place among those that followed a poll, if the poll found that many descriptors ready. */
enum ready_place {
	READY_UNKNOWN,
	READY_FIRST,
	READY_LATER,
};

struct transfer {
	u64 ts : TIME_BITS;
	u64 kind : 3;  /* enum transfer_kind */
	u64 place : 2; /* enum ready_place */
	u64 end;
	union {
		u64 unread_ns; /* of a read: at least how long its data had been there, or 0 */
		u64 goroutine;
	};
	struct connection *connection; /* NULL where it moves no request's bytes */
	const struct timeline_thread *thread;
	struct request *request;  /* or NULL */
	struct transfer *earlier; /* the last before it that has the same owner, or NULL */
	const u8 *head;		  /* if it may begin a request: a length, and its first bytes */
};

/* In order of their ends. */
typedef ARRAY(struct transfer *) transfers;

struct endpoint {
	const char *address; /* "127.0.0.1:80" or a Unix socket's path, interned; or NULL */
	u16 port;
};

/* One end of a connection. */
struct connection {
	struct call_name call, connect_call; /* the call that last read it, and the one that opens it */
	struct endpoint local, remote;
	struct connection *peer; /* NULL unless that is traced too */
	s32 pid;		 /* of its last user */
	enum connection_side side;
	enum connection_order order;
	bool side_inferred, is_tcp, is_tls;
	u64 closed_ns;
	transfers transfers;

	/* While it is being built: */
	u64 reads, writes, turns;
	u8 last_kind;
	const u8 *heads[2]; /* the last that were read and written */
	u64 last_sz, last_read_ns, last_question_ns;
	u32 name_sz;
	struct request *current;
};

struct request {
	u64 ts, end;
	const struct transfer *first, *last; /* of its own connection */
	struct transfer *latest;	     /* of all that it owns */
	struct request *parent;		     /* or NULL */
	u64 children_end_ns;		     /* while owners are being found */
	u64 active_ns;			     /* likewise: of its last step with no child under way */
	u32 child_count;
	bool answered;
	bool greeting;	      /* a connection, and what the server says first: followed, but not listed */
	bool began_earlier;   /* its first byte may have come before `ts` */
	bool parent_inferred; /* from order alone */
	bool dropped;
};

struct poll_call {
	u64 ts, end;
	u64 deadline_ns; /* of its timeout, or 0 */
};

struct traffic_process {
	transfers doorbells;
	ARRAY(struct request *) open; /* while owners are being found */
	u64 unknown_read_ns;	      /* likewise: of the last bytes that may have been any request */
	bool answers, asks;
};

struct traffic_thread {
	transfers transfers;
	ARRAY(struct poll_call) polls;
	struct traffic_process *process;
	bool multiplexes; /* it waits for several descriptors at once */
	bool interleaves; /* it has left one request for another */
	bool runs_go;

	/* While it is being built: */
	u64 ready_left, ready_count, goroutine, unread_ns;
	const struct connection *last_read;
	const struct request *owner;
};

/* Starts out zeroed, but for the timeline. */
struct socket_traffic {
	const struct timeline *timeline;
	ARRAY(struct transfer) transfers; /* in order of their ends */
	ARRAY(struct connection *) connections;
	ARRAY(struct request *) requests; /* but for greetings, and in order of their first transfers */
	ARRAY(struct traffic_thread) threads;
	bool uses_uring;

	struct map connection_by_path, connection_by_ends, listening_ports, processes;
	struct intern texts;
	struct arena arena;
};

/* "answers" and "asks"; NULL, "pipelined" and "multiplexed". */
extern const char *const connection_side_names[SIDE_ASKS + 1],
	*const connection_order_names[CONNECTION_ORDER_COUNT];

/* Never NULL. */
const struct traffic_thread *traffic_thread(const struct socket_traffic *traffic,
					    const struct timeline_thread *thread);
/* How many of the list ended before `ns`. */
size_t transfers_before(const transfers *list, u64 ns);
/* How many of the thread's polls began before `ns`. */
size_t polls_before(const struct traffic_thread *thread, u64 ns);
/* The one before it on its connection, or NULL. */
const struct transfer *transfer_previous(const struct transfer *transfer);
/* The traced write whose bytes came last in a read, or NULL. */
const struct transfer *transfer_source(const struct transfer *read);
/* When a read's bytes were there. `*known` is false if that may have been a millisecond or more earlier. */
u64 transfer_arrival(const struct socket_traffic *traffic, const struct transfer *read, bool *known);
/* Of a request that is answered: how long its first bytes lay in the accept queue, and then in its socket. */
u64 request_accept_ns(const struct request *request);
u64 request_unread_ns(const struct request *request);
/* Adds them with strace's escapes; nothing if they were not recorded. */
void request_add_first_bytes(struct buffer *out, const struct request *request);

/* NULL also on a connection whose requests cannot be told apart. */
static inline struct request *transfer_owner(const struct transfer *transfer)
{
	struct request *request = transfer->request;

	if (!request || request->dropped || request->first->connection->order != ORDER_TURNS)
		return NULL;
	return request->parent ? request->parent : request;
}

static inline bool request_asks(const struct request *request)
{
	return request->first->connection->side == SIDE_ASKS;
}

static inline u64 request_length(const struct request *request)
{
	return request->end - request->ts;
}

/* Where the server listens, whichever side this is. */
static inline const struct endpoint *connection_server(const struct connection *connection)
{
	return connection->side == SIDE_ASKS ? &connection->remote : &connection->local;
}
