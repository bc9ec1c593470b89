#include "analyze/traffic/turns.h"

#include "analyze/traffic/framing.h"
#include "base/clock.h"

/* A last turn with no answer that is closed sooner than this was a goodbye, and no request. */
#define GOODBYE_NS (100 * NS_PER_MS)
/* A connection that has had more transfers than this, and no answer, is not one of requests. */
#define UNANSWERED_TRANSFERS_MAX 2
/* TLS 1.3 sends its session tickets without waiting for its turn. */
#define TLS_HANDSHAKE_TURNS 3

static enum transfer_kind question_kind(const struct connection *connection)
{
	return connection->side == SIDE_ANSWERS ? TRANSFER_READ : TRANSFER_WRITE;
}

static bool is_one_way(const struct connection *connection)
{
	return !(connection->reads && connection->writes) &&
	       connection->reads + connection->writes > UNANSWERED_TRANSFERS_MAX;
}

/* The peer's first write that no earlier read can have had, if that was in time for `read`. */
static const struct transfer *first_source(const struct transfer *read, u64 last_read_ns)
{
	const transfers *list = &read->connection->peer->transfers;

	for (size_t at = transfers_before(list, last_read_ns); at < list->count; at++) {
		const struct transfer *transfer = list->items[at];

		if (transfer->ts >= read->end)
			break;
		if (transfer->kind == TRANSFER_WRITE && transfer->ts >= last_read_ns)
			return transfer;
	}
	return NULL;
}

static void find_start(const struct socket_traffic *traffic, struct request *request, u64 last_read_ns)
{
	const struct transfer *first = request->first;
	const struct connection *peer = first->connection->peer;
	bool known = true;

	request->ts = first->ts;
	if (first->kind == TRANSFER_READ) {
		const struct transfer *source = peer ? first_source(first, last_read_ns) : NULL;

		request->ts = source ? source->ts : transfer_arrival(traffic, first, &known);
		request->began_earlier = !known || !request->ts;
	} else if (first->kind == TRANSFER_ACCEPT) {
		bool saw_connect =
			peer && peer->transfers.count && peer->transfers.items[0]->kind == TRANSFER_CONNECT;

		request->ts = MIN(saw_connect ? (u64)peer->transfers.items[0]->ts : first->end, first->end);
	}
}

/* Of a request that has no answer: until its socket was closed, its process ended or the recording did. */
static void find_end(const struct socket_traffic *traffic, struct request *request)
{
	const struct transfer *last = request->last;
	const struct timeline_thread *leader = last->thread->leader;

	request->end = last->end;
	if (request->answered)
		return;
	if (last->connection->closed_ns >= last->end)
		request->end = last->connection->closed_ns;
	else
		request->end = MAX(last->end, leader->exited ? leader->exit_ns : traffic->timeline->end_ns);
	request->dropped = request->end - last->end < GOODBYE_NS;
}

static void mark_overlap(const struct socket_traffic *traffic, struct connection *connection, u64 from_ns,
			 u64 to_ns)
{
	if (connection->order == ORDER_TURNS &&
	    !(connection->is_tls && connection->turns <= TLS_HANDSHAKE_TURNS) &&
	    !timeline_lost_between(traffic->timeline, from_ns, to_ns))
		connection->order = ORDER_PIPELINED;
}

static struct request *begin_request(struct socket_traffic *traffic, struct transfer *first)
{
	struct connection *connection = first->connection;
	const struct request *previous = connection->current;
	struct request *request = arena_new(&traffic->arena, 1, sizeof(*request));

	*request = (struct request){ .first = first, .last = first };
	find_start(traffic, request, connection->last_question_ns);
	connection->turns++;
	if (previous && request->ts < previous->last->ts) {
		if (!previous->greeting)
			mark_overlap(traffic, connection, previous->ts, first->end);
		request->ts = MIN((u64)previous->last->ts, (u64)first->ts);
	}
	/* The opening of a connection is part of what follows it. */
	if (!previous && connection->transfers.items[0]->kind >= TRANSFER_ACCEPT)
		connection->transfers.items[0]->request = request;
	return connection->current = request;
}

static void take_question(struct socket_traffic *traffic, struct transfer *transfer)
{
	struct connection *connection = transfer->connection;
	struct request *request = connection->current;
	bool repeats;

	if (!request || request->answered) {
		request = begin_request(traffic, transfer);
		array_push(&traffic->requests, request);
		repeats = transfer->head && framing_repeats_within(transfer->head);
	} else {
		repeats = transfer->head && request->first->head &&
			  framing_repeats(request->first->head, transfer->head);
	}
	connection->last_question_ns = transfer->end;
	if (repeats)
		mark_overlap(traffic, connection, request->ts, transfer->end);
}

static void take_answer(struct socket_traffic *traffic, struct transfer *transfer)
{
	struct connection *connection = transfer->connection;
	struct transfer *opening = connection->transfers.items[0];

	if (!connection->current && opening->kind >= TRANSFER_ACCEPT)
		begin_request(traffic, opening)->greeting = true;
	struct request *request = connection->current;

	if (!request)
		return;
	/* An answer that was there before its question is an earlier question's. */
	if (!request->answered && connection->turns > 1 && transfer->kind == TRANSFER_READ &&
	    transfer->unread_ns > transfer->ts - MIN((u64)transfer->ts, request->ts))
		mark_overlap(traffic, connection, request->ts, transfer->end);
	request->answered = true;
}

void turns_find(struct socket_traffic *traffic)
{
	for (size_t i = 0; i < traffic->transfers.count; i++) {
		struct transfer *transfer = &traffic->transfers.items[i];
		struct connection *connection = transfer->connection;

		if (!connection || transfer->kind > TRANSFER_WRITE || is_one_way(connection))
			continue;
		if (transfer->kind == question_kind(connection))
			take_question(traffic, transfer);
		else
			take_answer(traffic, transfer);
		transfer->request = connection->current;
		if (connection->current) {
			connection->current->last = transfer;
			connection->current->end = transfer->end;
		}
	}
	for (size_t i = 0; i < traffic->connections.count; i++) {
		struct connection *connection = traffic->connections.items[i];

		if (connection->current)
			find_end(traffic, connection->current);
		if (connection->peer)
			connection->order = connection->peer->order =
				MAX(connection->order, connection->peer->order);
	}
	size_t kept = 0;

	for (size_t i = 0; i < traffic->requests.count; i++)
		if (!traffic->requests.items[i]->dropped)
			traffic->requests.items[kept++] = traffic->requests.items[i];
	traffic->requests.count = kept;
}
