/*
 * Before a read, a request waits for that read's bytes. Before anything else, an event loop or Go leaves less
 * to go by: a loop that slept had nothing to do for the request, so what came in after its last sleep set
 * that going.
 */
#include "analyze/traffic/gaps.h"

#include "analyze/traffic/jobs.h"
#include "base/clock.h"

/* A loop that has gone round this often without coming to a request was not about to. */
#define IDLE_POLLS 16
/* A timer is served this soon after it is due, and a poll's timeout may be rounded up by a millisecond. */
#define TIMER_SLACK_NS (2 * NS_PER_MS)
/* A connection that passes from one request to the next this quickly was being waited for. */
#define HAND_OVER_NS NS_PER_MS
/* Linux sends a SYN again after a second, which its timers may make a little less. */
#define SYN_RETRY_NS (900 * NS_PER_MS)

const struct transfer *gap_start(const struct socket_traffic *traffic, const struct transfer *transfer)
{
	const struct transfer *earlier = transfer->earlier;

	if (!earlier || earlier->kind != TRANSFER_GOROUTINE || !transfer->connection ||
	    earlier->thread != transfer->thread)
		return earlier;
	const transfers *list = &traffic_thread(traffic, transfer->thread)->transfers;
	size_t count = COUNT_PASSING(list, *item < transfer);

	/* A goroutine is announced at the start of its call. */
	return count && list->items[count - 1] == earlier ? earlier->earlier : earlier;
}

static bool is_idle(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		    const struct segment *wait)
{
	const struct call_name *call =
		wait->state == THREAD_BLOCKED ? timeline_wait_call(traffic->timeline, thread, wait) : NULL;

	/* A goroutine that waits lets go of its thread, so only Go's scheduler waits for a futex. */
	return call && !wait->stopped &&
	       (call->action == CALL_POLL ||
		(call->action == CALL_FUTEX && traffic_thread(traffic, thread)->runs_go));
}

static const struct segment *last_idle(const struct stretch *stretch)
{
	const struct segment *wait = thread_last_wait(stretch->thread, stretch->from_ns, stretch->to_ns);

	while (wait && !is_idle(stretch->traffic, stretch->thread, wait))
		wait = thread_last_wait(stretch->thread, stretch->from_ns, wait->ts);
	return wait;
}

/* When the thread that had the request at the stretch's start can have done no more for it. */
static u64 end_of_work(const struct stretch *stretch, u64 limit_ns)
{
	const struct timeline_thread *thread = stretch->start->thread;
	const struct traffic_thread *own = traffic_thread(stretch->traffic, thread);
	size_t poll = polls_before(own, stretch->from_ns) + HANDLER_POLLS;
	size_t next = COUNT_PASSING(&own->transfers, *item <= stretch->start);

	if (poll < own->polls.count)
		limit_ns = MIN(limit_ns, own->polls.items[poll].ts);
	while (own->runs_go && next < own->transfers.count &&
	       own->transfers.items[next]->kind == TRANSFER_DOORBELL)
		next++;
	if (own->runs_go && next < own->transfers.count)
		limit_ns = MIN(limit_ns, (u64)own->transfers.items[next]->ts);
	for (size_t at = segments_before(thread, stretch->from_ns); at < thread->segments.count; at++) {
		const struct segment *segment = &thread->segments.items[at];

		if (segment->ts >= limit_ns || is_idle(stretch->traffic, thread, segment))
			return MAX(stretch->from_ns, MIN(limit_ns, (u64)segment->ts));
	}
	return MAX(stretch->from_ns, limit_ns);
}

/* Whether the thread has been free for other work since `from_ns`, so that its states tell nothing. */
static bool lets_go(const struct stretch *stretch, u64 from_ns)
{
	const struct traffic_thread *own = stretch->own;

	return own->runs_go ||
	       (own->multiplexes && polls_before(own, stretch->to_ns) > polls_before(own, from_ns));
}

static bool is_inferred_child(const struct transfer *transfer)
{
	return transfer->request && transfer->request->parent && transfer->request->parent_inferred;
}

static struct gap before_input(const struct stretch *stretch)
{
	const struct transfer *input = stretch->end;
	const struct request *request = input->request;
	struct gap gap = {
		.kind = GAP_DATA,
		.ready_ns = request->ts,
		.found_ns = input->ts,
		.queue = input->kind == TRANSFER_ACCEPT ? QUEUE_ACCEPT : QUEUE_SOCKET,
		.connection = input->connection,
		.source = input->kind == TRANSFER_READ ? transfer_source(input) : NULL,
	};
	bool known;

	gap.from_ns = gap.ready_ns;
	if (input->kind == TRANSFER_ACCEPT || input == request->first)
		return gap;
	u64 asked_ns = transfer_previous(input)->end;

	gap.from_ns = gap.ready_ns = transfer_arrival(stretch->traffic, input, &known);
	gap.inferred = is_inferred_child(input);
	if (gap.source || lets_go(stretch, asked_ns))
		gap.from_ns = MIN(asked_ns, gap.ready_ns);
	return gap;
}

static struct gap for_connection(const struct transfer *connect, u64 ready_ns)
{
	return (struct gap){
		.kind = GAP_DATA,
		.from_ns = connect->ts,
		.ready_ns = ready_ns,
		.inferred = is_inferred_child(connect),
		.connection = connect->connection,
		.connects = true,
		.resends_syn = connect->connection->is_tcp && ready_ns >= connect->ts + SYN_RETRY_NS,
	};
}

/* For a question that was given up, or is still open: what the peer was doing with it. */
static struct gap for_unanswered(const struct stretch *stretch, u64 ready_ns)
{
	const struct transfer *question = stretch->start;
	const struct connection *peer = question->connection->peer;
	struct gap gap = {
		.kind = GAP_DATA,
		.from_ns = question->end,
		.ready_ns = MIN(ready_ns, question->request->end),
		.inferred = is_inferred_child(question),
		.connection = question->connection,
		.unanswered = true,
	};
	size_t at = peer ? transfers_before(&peer->transfers, question->ts) : 0;

	while (peer && at < peer->transfers.count && peer->transfers.items[at]->kind != TRANSFER_READ)
		at++;
	const struct request *served =
		peer && at < peer->transfers.count ? transfer_owner(peer->transfers.items[at]) : NULL;

	gap.source = served ? served->latest : NULL;
	return gap;
}

/* By a signal, a pipe or its end, and so not as a client or a server would. */
static bool is_woken_by_child(const struct stretch *stretch, const struct segment *idle)
{
	const struct timeline_thread *waker = idle->other;

	return idle->cause == WAKE_TASK && waker && waker->traced && waker->pid != stretch->thread->pid &&
	       waker->leader->first_ns > stretch->from_ns && waker->leader->parent &&
	       waker->leader->parent->pid == stretch->thread->pid;
}

static bool timer_was_due(const struct stretch *stretch, const struct segment *idle, u64 ready_ns)
{
	if (idle && idle->cause == WAKE_TIMER)
		return true;
	/* The thread of Go's that runs a timer may wake another for the goroutine. */
	if (idle && idle->other && stretch->own->runs_go && idle->other->pid == stretch->thread->pid) {
		const struct segment *wait =
			thread_last_wait(idle->other, ready_ns - MIN(ready_ns, TIMER_SLACK_NS), ready_ns);

		if (wait && wait->cause == WAKE_TIMER)
			return true;
	}
	for (size_t at = stretch->poll_count; at-- && stretch->poll_count - at <= IDLE_POLLS;) {
		u64 deadline_ns = stretch->own->polls.items[stretch->first_poll + at].deadline_ns;

		if (deadline_ns && deadline_ns + TIMER_SLACK_NS > ready_ns &&
		    deadline_ns < stretch->to_ns + TIMER_SLACK_NS)
			return true;
	}
	return false;
}

/* Bytes from a connection whose requests cannot be told apart may have been for this one. */
static bool read_unknown_bytes(const struct stretch *stretch, u64 ready_ns)
{
	const transfers *list = &stretch->own->transfers;

	for (size_t at = transfers_before(list, ready_ns);
	     at < list->count && list->items[at]->end <= stretch->to_ns; at++)
		if (list->items[at]->kind == TRANSFER_READ && !transfer_owner(list->items[at]))
			return true;
	return false;
}

/* The last answer on the connection that the stretch ends by asking on, if that was only just read. */
static const struct transfer *freed_connection(const struct stretch *stretch, u64 ready_ns)
{
	const struct transfer *end = stretch->end;

	if (!end || end->kind != TRANSFER_WRITE || end != end->request->first)
		return NULL;
	const struct transfer *previous = transfer_previous(end);
	bool is_freed = previous && previous->kind == TRANSFER_READ && previous->end > stretch->from_ns &&
			previous->end + HAND_OVER_NS >= ready_ns && previous->end <= end->ts;

	return is_freed ? previous : NULL;
}

static bool changes_thread(const struct stretch *stretch)
{
	return stretch->own->runs_go && stretch->start->thread != stretch->thread;
}

static bool serves_others(const struct stretch *stretch)
{
	const transfers *list = &stretch->own->transfers;
	size_t next = COUNT_PASSING(list, *item <= stretch->start);

	return stretch->own->runs_go || stretch->start->thread != stretch->thread ||
	       (next < list->count && list->items[next]->end <= stretch->to_ns &&
		list->items[next] != stretch->end);
}

/* For a request that lay still until `ready_ns`, with nothing of its own coming in. */
static struct gap for_unseen(const struct stretch *stretch, const struct segment *idle, u64 ready_ns)
{
	const struct transfer *freed = freed_connection(stretch, ready_ns);
	struct gap gap = { .kind = GAP_UNCLEAR, .ready_ns = freed ? freed->end : ready_ns };

	/* A goroutine stays on its thread until that sleeps or takes another. */
	if (changes_thread(stretch))
		gap.ready_ns = MAX(gap.ready_ns, end_of_work(stretch, stretch->to_ns));
	gap.from_ns = end_of_work(stretch, gap.ready_ns);
	if (freed) {
		const struct transfer *source = transfer_source(freed);

		gap.kind = GAP_POOL;
		gap.connection = freed->connection;
		gap.worker = source && !traffic_thread(stretch->traffic, source->thread)->interleaves
				     ? source->thread
				     : NULL;
		gap.job_ns = gap.ready_ns;
	} else if (timer_was_due(stretch, idle, ready_ns) && !read_unknown_bytes(stretch, ready_ns)) {
		gap.kind = GAP_TIMER;
	}
	gap.inferred = gap.kind != GAP_UNCLEAR;
	return gap;
}

static struct gap before_output(const struct stretch *stretch)
{
	const struct transfer *start = stretch->start;
	const struct traffic_thread *own = stretch->own;
	const struct poll_call *polls = own->polls.items + stretch->first_poll;

	if (!lets_go(stretch, stretch->from_ns))
		return (struct gap){ 0 };
	const struct segment *idle = last_idle(stretch);
	struct gap job =
		own->runs_go || !stretch->poll_count ? (struct gap){ 0 } : job_likeliest(stretch, idle);
	u64 ready_ns = idle ? MIN(segment_end(stretch->thread, idle), stretch->to_ns) : 0;

	if (stretch->poll_count > IDLE_POLLS)
		ready_ns = MAX(ready_ns, polls[stretch->poll_count - HANDLER_POLLS].ts);
	if (start->kind == TRANSFER_CONNECT)
		return for_connection(start, ready_ns);
	if (start->kind == TRANSFER_WRITE && request_asks(start->request) && !start->request->answered)
		return for_unanswered(stretch, ready_ns);
	if (job.kind) {
		/* Another request's short job may end just as this one's timer does. */
		bool is_short =
			job.ready_ns - job.from_ns < (stretch->to_ns - stretch->from_ns) / BRIEF_PARTS;

		if (!is_short || !ready_ns || !timer_was_due(stretch, idle, ready_ns))
			return job;
	}
	if (idle && !own->runs_go && is_woken_by_child(stretch, idle))
		return job_of_worker(stretch, idle->other, ready_ns);
	if ((ready_ns && serves_others(stretch)) || changes_thread(stretch))
		return for_unseen(stretch, idle, ready_ns);
	return (struct gap){ 0 };
}

struct gap gap_find(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		    const struct transfer *start, const struct transfer *end, u64 now_ns)
{
	struct stretch stretch = {
		.traffic = traffic,
		.thread = thread,
		.own = traffic_thread(traffic, thread),
		.start = start,
		.end = end,
		.from_ns = start ? start->end : 0,
		.to_ns = end ? (u64)end->ts : now_ns,
	};

	if (end && (end->kind == TRANSFER_READ || end->kind == TRANSFER_ACCEPT))
		return before_input(&stretch);
	if (!start || stretch.from_ns >= stretch.to_ns)
		return (struct gap){ 0 };
	stretch.first_poll = polls_before(stretch.own, stretch.from_ns);
	stretch.poll_count = polls_before(stretch.own, stretch.to_ns) - stretch.first_poll;
	struct gap gap = before_output(&stretch);

	if (gap.from_ns < MIN(gap.ready_ns, stretch.to_ns))
		return gap;
	/* One with no length still says where the request went from one thread to the next. */
	return gap.from_ns == gap.ready_ns && changes_thread(&stretch) ? gap : (struct gap){ 0 };
}

struct gap gap_of_wait(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		       const struct segment *wait)
{
	const transfers *list = &traffic_thread(traffic, thread)->transfers;
	const struct call_name *call = timeline_wait_call(traffic->timeline, thread, wait);
	u64 end_ns = segment_end(thread, wait);
	size_t at = transfers_before(list, end_ns);

	while (at < list->count && list->items[at]->kind == TRANSFER_GOROUTINE)
		at++;
	const struct transfer *next = at < list->count ? list->items[at] : NULL;

	if (!call || !next || !next->connection || !transfer_owner(next) || !request_asks(next->request))
		return (struct gap){ 0 };
	const struct transfer *opening = next->connection->transfers.items[0];
	struct gap gap = {
		.kind = GAP_DATA, .from_ns = wait->ts, .ready_ns = end_ns, .connection = next->connection
	};
	bool is_opening = opening->kind == TRANSFER_CONNECT && opening->ts <= wait->ts &&
			  next->kind != TRANSFER_READ &&
			  (next == opening || transfer_previous(next) == opening);
	bool known;

	if (is_opening && (call->action == CALL_CONNECT || call->action == CALL_POLL) &&
	    wait->cause != WAKE_TIMER) {
		gap.connects = true;
		gap.resends_syn = for_connection(opening, end_ns).resends_syn;
		return gap.resends_syn ? gap : (struct gap){ 0 };
	}
	if (next->kind != TRANSFER_READ || !call_awaits_input(call))
		return (struct gap){ 0 };
	u64 arrival_ns = transfer_arrival(traffic, next, &known);
	bool timed_out = wait->cause == WAKE_TIMER;

	gap.source = transfer_source(next);
	if (gap.source && gap.source->ts < end_ns && gap.source->end > wait->ts && !timed_out)
		return gap;
	/* The thread went back to its wait, and was still in it when the answer came. */
	const struct segment *last = thread_last_wait(thread, end_ns, next->end);
	bool goes_on = arrival_ns >= end_ns && last && segment_end(thread, last) >= arrival_ns &&
		       last->cause != WAKE_TIMER;

	if (goes_on && (gap.source || (timed_out && !call->lists_descriptors)))
		return gap;
	return (struct gap){ 0 };
}
