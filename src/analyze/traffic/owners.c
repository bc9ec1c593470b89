/*
 * A thread that serves one request at a time, or a goroutine, asks on behalf of the request that it last
 * read. An event loop leaves only order: the parent is one of the requests that are open for all of the
 * child's time, and the likeliest is the one that fits it most tightly. A slow child fits only a slow parent.
 */
#include "analyze/traffic/owners.h"

#include "base/clock.h"

/* With more requests open in one process, the newest are no candidates. */
#define OPEN_REQUESTS_MAX 1024
/* Gaps shorter than this tell nothing apart. */
#define GAP_FLOOR_NS (50 * NS_PER_US)
/* A parent may answer this long before it closes the socket of a child that it gave up on. */
#define GIVE_UP_NS (10 * NS_PER_MS)
/* Counts against a parent with another child under way, and for one whose bytes the child passes on. */
#define EVIDENCE_WEIGHT 8
#define PASSED_ON_SZ 8

static bool begins_alike(const struct request *first, const struct request *second)
{
	const u8 *one = first->first->head, *other = second->first->head;

	return one && other && MIN(one[0], other[0]) >= PASSED_ON_SZ &&
	       !memcmp(one + 1, other + 1, PASSED_ON_SZ);
}

/* The connect that came before a request's first write, or NULL. */
static struct transfer *opening_of(const struct request *request)
{
	struct transfer *opening = request->first->connection->transfers.items[0];

	return opening->request == request && opening != request->first ? opening : NULL;
}

/* Lower is likelier. A child starts soon after its parent's last step, whatever follows. */
static double parent_cost(const struct request *parent, const struct request *child)
{
	const struct transfer *opening = opening_of(child);
	/* A pool may open a connection for one request, and give it to a later one. */
	u64 start_ns = opening && opening->ts >= parent->active_ns ? (u64)opening->ts : child->ts;
	double before = (double)(start_ns - MIN(start_ns, parent->active_ns) + GAP_FLOOR_NS);
	double after = (double)(parent->end - MIN(parent->end, child->end) + GAP_FLOOR_NS);
	/* Or one that took a child by chance would seem the likeliest for the next too. */
	double children = 1.0 + parent->child_count;
	double score = before * before * after * children * children;

	if (parent->children_end_ns > start_ns)
		score *= EVIDENCE_WEIGHT;
	return begins_alike(parent, child) ? score / EVIDENCE_WEIGHT : score;
}

static bool encloses(const struct request *parent, const struct request *child)
{
	return parent->end + (child->answered ? 0 : GIVE_UP_NS) >= child->end;
}

static void forget_ended(struct traffic_process *process, u64 ns)
{
	size_t kept = 0;

	for (size_t i = 0; i < process->open.count; i++)
		if (process->open.items[i]->end >= ns)
			process->open.items[kept++] = process->open.items[i];
	process->open.count = kept;
}

static struct request *likeliest_parent(struct traffic_process *process, const struct request *child)
{
	struct request *best = NULL;
	double least = 0;

	forget_ended(process, child->ts);
	for (size_t i = 0; i < process->open.count; i++) {
		struct request *parent = process->open.items[i];

		if (!encloses(parent, child) || parent->active_ns < process->unknown_read_ns)
			continue;
		double score = parent_cost(parent, child);

		if (!best || score < least) {
			best = parent;
			least = score;
		}
	}
	return best;
}

static void open_request(struct traffic_process *process, struct request *request, u64 ns)
{
	process->answers |= !request->greeting;
	if (!process->asks)
		return;
	if (process->open.count == process->open.capacity)
		forget_ended(process, ns);
	if (process->open.count < OPEN_REQUESTS_MAX)
		array_push(&process->open, request);
}

/* What keeps a request apart from the others of its process: a goroutine or a thread. 0 in an event loop. */
static u64 worker_key(const struct traffic_thread *thread, const struct transfer *transfer)
{
	if (thread->runs_go)
		return hash_mix((u32)transfer->thread->pid, thread->goroutine);
	return thread->multiplexes ? 0 : (uintptr_t)transfer->thread;
}

/* An owner's transfers are linked from the latest to the first. */
static void link_transfer(struct request *owner, struct transfer *transfer)
{
	struct transfer **place = &owner->latest;

	while (*place && *place > transfer)
		place = &(*place)->earlier;
	transfer->earlier = *place;
	*place = transfer;
}

/* `served` is what its thread or goroutine last read, or NULL. */
static void adopt(struct traffic_thread *thread, struct request *child, struct request *served)
{
	struct transfer *opening = opening_of(child);

	child->parent_inferred = !served || !encloses(served, child);
	struct request *parent = child->parent_inferred ? likeliest_parent(thread->process, child) : served;

	child->parent = parent;
	if (parent) {
		parent->children_end_ns = MAX(parent->children_end_ns, child->end);
		parent->child_count++;
	}
	if (opening && parent && opening < parent->first)
		opening->request = NULL;
	else if (opening)
		link_transfer(parent ? parent : child, opening);
}

static void note_unknown_bytes(struct traffic_thread *thread, const struct transfer *transfer)
{
	if (!transfer->connection || transfer->connection->order == ORDER_TURNS)
		return;
	thread->interleaves = true;
	if (transfer->kind == TRANSFER_READ && transfer->connection->side == SIDE_ANSWERS)
		thread->process->unknown_read_ns = transfer->end;
}

static void take_transfer(struct traffic_thread *thread, struct transfer *transfer,
			  struct map *served_by_worker)
{
	bool is_goroutine = transfer->kind >= TRANSFER_GOROUTINE;

	if (is_goroutine)
		thread->goroutine = transfer->goroutine;
	u64 key = worker_key(thread, transfer);
	struct request *served = key ? map_get(served_by_worker, key) : NULL;

	if (is_goroutine && served && served->end > transfer->end)
		transfer->request = served;
	struct request *request = transfer->request;

	note_unknown_bytes(thread, transfer);
	/* A connect is linked with the write that follows it. */
	if (!transfer_owner(transfer) || (transfer->kind == TRANSFER_CONNECT && transfer != request->first))
		return;
	if (transfer == request->first && request_asks(request))
		adopt(thread, request, served);
	else if (transfer == request->first)
		open_request(thread->process, request, transfer->ts);
	if (key && !request_asks(request) && (transfer->kind == TRANSFER_READ || transfer == request->first))
		map_put(served_by_worker, key, request);
	struct request *owner = transfer_owner(transfer);

	thread->interleaves |= thread->owner && thread->owner != owner && thread->owner->end > transfer->end;
	thread->owner = owner;
	if (is_goroutine || owner->children_end_ns <= transfer->end)
		owner->active_ns = transfer->end;
	link_transfer(owner, transfer);
}

void owners_find(struct socket_traffic *traffic)
{
	struct map served_by_worker = { 0 };

	for (size_t i = 0; i < traffic->connections.count; i++) {
		const struct connection *connection = traffic->connections.items[i];

		if (connection->side == SIDE_ASKS && connection->current)
			traffic->threads.items[connection->current->first->thread->index].process->asks =
				true;
	}
	for (size_t i = 0; i < traffic->transfers.count; i++) {
		struct transfer *transfer = &traffic->transfers.items[i];

		take_transfer(&traffic->threads.items[transfer->thread->index], transfer, &served_by_worker);
	}
	map_free(&served_by_worker, NULL);
}

static bool is_input(const struct transfer *transfer)
{
	return transfer->kind == TRANSFER_READ || transfer->kind == TRANSFER_ACCEPT ||
	       transfer->kind == TRANSFER_GOROUTINE;
}

/* Work follows the read that brought it, and precedes the write that it leads to. A poll parts the two. */
struct slice owners_slice_at(const struct socket_traffic *traffic, const struct timeline_thread *thread,
			     u64 ns)
{
	const struct traffic_thread *own = traffic_thread(traffic, thread);
	size_t count = transfers_before(&own->transfers, ns), polls = polls_before(own, ns);
	const struct transfer *before = count ? own->transfers.items[count - 1] : NULL;
	const struct transfer *after = count < own->transfers.count ? own->transfers.items[count] : NULL;
	const struct poll_call *poll = polls ? &own->polls.items[polls - 1] : NULL;
	const struct poll_call *next_poll = polls < own->polls.count ? &own->polls.items[polls] : NULL;
	struct slice slice = { .from_ns = before ? before->end : 0,
			       .to_ns = MIN(after ? (u64)after->ts : UINT64_MAX,
					    next_poll ? next_poll->ts : UINT64_MAX) };

	if (after && after->ts < ns)
		return (struct slice){ .from_ns = MAX((u64)after->ts, slice.from_ns),
				       .to_ns = after->end,
				       .owner = transfer_owner(after) };
	bool leads_on = after && !is_input(after) && slice.to_ns == after->ts;

	slice.owner = leads_on ? transfer_owner(after) : NULL;
	if (poll && poll->ts >= slice.from_ns) {
		if (poll->end >= ns)
			return (struct slice){ .from_ns = poll->ts, .to_ns = poll->end };
		slice.from_ns = poll->end;
	} else if (before && !(leads_on && after->kind == TRANSFER_PREEMPTED)) {
		const struct request *last = transfer_owner(before);

		if (last && (is_input(before) || (!leads_on && last->end > before->end)))
			slice.owner = last;
	}
	return slice;
}
