#include "analyze/traffic/traffic.h"

#include "base/clock.h"
#include "base/escape.h"

/* Data that may have waited for less than this is not worth a doubt. */
#define DOUBT_NS NS_PER_MS
/* The write that a read's bytes came from is among so many of the peer's last transfers. */
#define SOURCE_REACH 4

const char *const connection_side_names[] = {
	[SIDE_ANSWERS] = "answers",
	[SIDE_ASKS] = "asks",
};
const char *const connection_order_names[] = {
	[ORDER_PIPELINED] = "pipelined",
	[ORDER_MULTIPLEXED] = "multiplexed",
};

const struct traffic_thread *traffic_thread(const struct socket_traffic *traffic,
					    const struct timeline_thread *thread)
{
	static const struct traffic_thread silent;

	return thread->index < traffic->threads.count ? &traffic->threads.items[thread->index] : &silent;
}

size_t transfers_before(const transfers *list, u64 ns)
{
	return COUNT_PASSING(list, (*item)->end < ns);
}

size_t polls_before(const struct traffic_thread *thread, u64 ns)
{
	return COUNT_PASSING(&thread->polls, item->ts < ns);
}

const struct transfer *transfer_previous(const struct transfer *transfer)
{
	const transfers *list = &transfer->connection->transfers;
	/* They all lie in one array, in order. */
	size_t count = COUNT_PASSING(list, *item < transfer);

	return count ? list->items[count - 1] : NULL;
}

const struct transfer *transfer_source(const struct transfer *read)
{
	if (!read->connection->peer)
		return NULL;
	const transfers *list = &read->connection->peer->transfers;
	size_t count = transfers_before(list, read->end);

	/* A write may end after the read that it woke. */
	if (count < list->count && list->items[count]->kind == TRANSFER_WRITE &&
	    list->items[count]->ts <= read->end)
		count++;
	/* One that has read since has had an answer, unless it reads while it writes. */
	for (size_t at = count; at-- && count - at <= SOURCE_REACH;)
		if (list->items[at]->kind == TRANSFER_WRITE)
			return list->items[at];
	return NULL;
}

u64 transfer_arrival(const struct socket_traffic *traffic, const struct transfer *read, bool *known)
{
	const struct traffic_thread *thread = traffic_thread(traffic, read->thread);
	const struct transfer *source = transfer_source(read), *previous = transfer_previous(read);
	size_t polls = read->place ? polls_before(thread, read->ts) : 0;
	const struct poll_call *poll = polls ? &thread->polls.items[polls - 1] : NULL;
	const struct segment *wait = thread_last_wait(read->thread, read->ts, read->end);

	*known = true;
	if (source)
		return source->ts;
	if (read->unread_ns)
		return read->ts - MIN((u64)read->ts, read->unread_ns);
	if (wait)
		return MIN(segment_end(read->thread, wait), read->end);
	/* A poll that is older than the connection's last use found something else. */
	if (poll && previous && poll->end < previous->end) {
		poll = NULL;
		polls = 0;
	}
	wait = poll ? thread_last_wait(read->thread, poll->ts, poll->end) : NULL;
	if (wait && read->place == READY_FIRST)
		return MAX(MIN(segment_end(read->thread, wait), read->end), previous ? previous->end : 0);
	u64 found_ns = poll ? MIN(poll->end, read->end) : (u64)read->ts;
	u64 absent_ns = wait	    ? segment_end(read->thread, wait)
			: polls > 1 ? poll[-1].end
			: previous  ? previous->end
				    : 0;

	/* Had it waited for long in a TCP socket, the kernel would have said so. */
	*known = found_ns < absent_ns + DOUBT_NS ||
		 (read->connection->is_tcp && traffic->timeline->seen[KIND_UNREAD]);
	return found_ns;
}

u64 request_accept_ns(const struct request *request)
{
	const struct transfer *opening = request->first->connection->transfers.items[0];
	bool was_queued =
		opening->kind == TRANSFER_ACCEPT && opening->request == request && opening->end > request->ts;

	return was_queued ? opening->end - request->ts : 0;
}

u64 request_unread_ns(const struct request *request)
{
	u64 accepted_ns = request->ts + request_accept_ns(request);

	return request->first->ts > accepted_ns ? request->first->ts - accepted_ns : 0;
}

void request_add_first_bytes(struct buffer *out, const struct request *request)
{
	const u8 *head = request->first->head;

	if (head)
		escape_text(out, (const char *)head + 1, head[0], ESCAPE_ASCII);
}
