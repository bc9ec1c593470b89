/* What `why` was asked, and what it has found to explain. */
#pragma once

#include "analyze/filter.h"
#include "analyze/why/explanation.h"

/* Zero in any member leaves the choice to ktape. */
struct why_request {
	const struct map *pids, *tids; /* sets; a thread that is in either is wanted */
	u64 from_ns, to_ns;	       /* since the start of the trace */
	struct selection *spans;       /* explain the slowest of these events */
	bool requests;		       /* explain the slowest requests */
	bool with_requests;	       /* those too, if there are any, behind the command or thread */
	u16 port;		       /* of their server */
	size_t slowest;		       /* how many spans or requests */
	bool keeps_paths;	       /* in each explanation */
};

/* One side's requests to one port or path. */
struct service {
	const struct connection *connection;	/* the first of them */
	ARRAY(const struct request *) answered; /* the quickest first */
	u64 unanswered;
	u64 connections[CONNECTION_ORDER_COUNT]; /* of the connections that do not take turns */
	struct map median_ns; /* by the key of a cause, once a request has been compared with it */
};

enum subject_kind {
	SUBJECT_COMMAND,
	SUBJECT_THREAD,
	SUBJECT_SPAN,
	SUBJECT_REQUEST,
};

struct subject {
	enum subject_kind kind;
	const struct timeline_thread *thread;
	u64 from_ns, to_ns;
	char *event, *detail; /* of a span: its name; its object, function or arguments */
	char *fields;	      /* the arguments for people to read, where `detail` has them as JSON; or NULL */
	bool unfinished, began_earlier;
	const struct request *request;
	struct service *service; /* that the request went to */
	struct explanation explanation;
};

/* A wait that lasted until the end of the trace, or until its thread was killed. */
struct last_wait {
	struct chain_step step;
	bool killed;
	const struct actor *owner; /* of the mutex that it waits for, or NULL */
	size_t deadlock;	   /* the number, from 1, of the cycle that it is in; or 0 */
};

/* A call that may have waited for a request to come, which only the whole recording tells. */
struct waiting_call {
	const struct timeline_thread *thread;
	u64 from_ns, to_ns;
	const char *event;
	bool unfinished, began_earlier;
};

struct why {
	struct sink sink;
	struct why_request request;
	struct timeline *timeline;
	struct socket_traffic traffic;
	bool cut;			    /* the recording ends early. Set it before why_answer(). */
	ARRAY(struct service *) services;   /* if the subjects are requests */
	ARRAY(struct subject) subjects;	    /* the longest first */
	ARRAY(struct last_wait) stuck;	    /* only if such a wait is the answer */
	ARRAY(struct last_wait) deadlocked; /* cycle by cycle; each waits for the next of its cycle */
	ARRAY(const char *) notes;	    /* what the recording lacks, and how the subject was chosen */
	struct map wanted_types;
	ARRAY(struct waiting_call) waiting_calls;
	struct intern texts;
};

/* Whether a subject of this length would be among the slowest so far. */
bool why_has_room(const struct why *why, u64 ns);
/* Keeps them in order, and drops the shortest if need be. */
void why_insert_subject(struct why *why, struct subject subject);
void why_drop_subject(struct why *why, size_t at);
/* The mutex of its cycle that a deadlocked thread holds. */
u64 why_held_mutex(const struct why *why, size_t index);

static inline u64 subject_length(const struct subject *subject)
{
	return subject->to_ns - subject->from_ns;
}

static inline bool why_wants_thread(const struct why_request *request, s32 pid, s32 tid)
{
	return filter_wants_task(&(struct filter){ .pids = request->pids, .tids = request->tids }, pid, tid);
}

static inline bool why_wants_time(const struct why_request *request, u64 from_ns, u64 to_ns)
{
	return to_ns > request->from_ns && from_ns < request->to_ns;
}

/* By nearest rank. Some request must have been answered. */
static inline u64 service_percentile(const struct service *service, unsigned percent)
{
	return request_length(service->answered.items[(service->answered.count * percent + 99) / 100 - 1]);
}

/* With fewer requests, the slowest would be compared with themselves. */
static inline bool service_has_median(const struct service *service)
{
	return service->answered.count >= 5;
}
