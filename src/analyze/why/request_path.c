/*
 * A level that follows a request goes back from one of its transfers to the one before. Between the two it
 * takes a thread's steps, in which time that belongs to another request is other work, until it comes to the
 * gap in which the request was waiting. The thread's doings in a gap are beside the point: the walk goes to
 * what was awaited.
 */
#include "analyze/why/request_path.h"

#include "analyze/traffic/owners.h"
#include "base/clock.h"

/* While a request lies unread, this much work with no owner is other work; less is the loop's own. */
#define STRAY_WORK_NS NS_PER_MS

/* Goes past the transfers that end at the walk's time or later, and finds the gap before the last of them. */
static void pass_transfers(struct path_walk *walk)
{
	struct level *level = walk_top(walk);
	const struct transfer *passed = NULL;

	for (; level->next && level->next->end >= walk->now_ns;
	     level->next = gap_start(walk->traffic, passed))
		passed = level->next;
	if (passed || level->next)
		walk_switch(walk, passed ? passed->thread : level->next->thread);
	struct gap gap = gap_find(walk->traffic, level->thread, level->next, passed, walk->now_ns);
	/* Of two answers that a loop found together, the one that was awaited longer counts. */
	bool keeps_older = level->gap.kind == GAP_DATA && gap.connection != level->gap.connection &&
			   level->gap.from_ns < MIN(gap.from_ns, level->gap.ready_ns) &&
			   level->gap.ready_ns < walk->now_ns;

	if (!keeps_older)
		level->gap = gap;
}

void request_path_begin(struct path_walk *walk, const struct request *request)
{
	struct level *level = walk_top(walk);

	level->request = transfer_owner(request->first);
	level->next = request->answered ? request->last : level->request->latest;
	pass_transfers(walk);
}

/* The thread's own wait at the walk's time, if that is for this one socket. */
static const struct segment *own_wait(struct path_walk *walk)
{
	const struct traffic_thread *thread = traffic_thread(walk->traffic, walk_top(walk)->thread);
	const struct segment *segment = walk_segment(walk);

	return segment && segment->state == THREAD_BLOCKED && !thread->multiplexes && !thread->runs_go
		       ? segment
		       : NULL;
}

static const struct stack *own_stack(struct path_walk *walk)
{
	const struct segment *wait = own_wait(walk);

	return wait ? timeline_wait_stack(walk->timeline, walk_top(walk)->thread, wait) : NULL;
}

static const struct call_name *call_for(struct path_walk *walk, const struct gap *gap)
{
	const struct segment *wait = own_wait(walk);
	const struct call_name *call =
		wait ? timeline_wait_call(walk->timeline, walk_top(walk)->thread, wait) : NULL;

	if (call || !gap->connection)
		return call;
	return gap->connects ? &gap->connection->connect_call : &gap->connection->call;
}

static void spend_gap(struct path_walk *walk, const struct gap *gap, enum cause_kind kind, u64 from_ns)
{
	struct path_piece piece = {
		.kind = kind,
		.call = call_for(walk, gap),
		.stack = own_stack(walk),
		.label = gap->resends_syn ? LABEL_SYN_RETRY : LABEL_NONE,
		.inferred = gap->inferred,
		.waiting = true,
	};
	u64 ns = walk->now_ns - from_ns;

	causes_add_stack(walk->causes, walk_spend(walk, piece, from_ns), piece.stack, ns);
}

/* The level of a thread that was awaited. The threads before it were not held, so none is gone back to. */
static struct level level_for(struct path_walk *walk, const struct gap *gap,
			      const struct timeline_thread *thread, u64 from_ns)
{
	const struct stack *stack = own_stack(walk);
	struct level level = walk_level_behind(walk, thread, call_for(walk, gap), false);

	level.floor_ns = MAX(level.floor_ns, from_ns);
	level.base = walk->levels.count;
	level.inferred |= gap->inferred;
	if (level.owns_link) {
		level.waiter->inferred |= gap->inferred;
		level.waiter->awaits = gap->kind;
		causes_add_stack(walk->causes, &level.waiter->step, stack, walk->now_ns - level.floor_ns);
	}
	return level;
}

/* To the peer whose bytes were awaited; or for the time that it did not have the request, to the network. */
static void await_data(struct path_walk *walk, const struct gap *gap, u64 from_ns)
{
	const struct transfer *source = gap->source;
	const struct request *owner = source ? transfer_owner(source) : NULL;
	/* A client may send more of its question at any time after it began it. */
	u64 begun_ns = owner ? source->request->ts : 0;

	if (!source || walk->now_ns <= begun_ns || walk->levels.count > 2 * (size_t)CHAIN_MAX) {
		spend_gap(walk, gap, gap->connection->is_tcp || source ? CAUSE_NETWORK : CAUSE_OUTSIDE,
			  from_ns);
		return;
	}
	if (walk->now_ns > source->end && !gap->unanswered) {
		spend_gap(walk, gap, CAUSE_NETWORK, MAX(from_ns, source->end));
		return;
	}
	walk_enter(walk, level_for(walk, gap, source->thread, MAX(from_ns, begun_ns)));
	if (owner) {
		walk_top(walk)->request = owner;
		walk_top(walk)->next = source;
		pass_transfers(walk);
	}
}

/* To the thread that did the request's job, and before that other jobs. */
static void await_worker(struct path_walk *walk, const struct gap *gap, u64 from_ns)
{
	struct level others = level_for(walk, gap, gap->worker, from_ns), own = others;

	others.other_work = true;
	walk_enter(walk, others);
	own.floor_ns = MAX(own.floor_ns, gap->job_ns);
	own.owns_link = false;
	walk_enter(walk, own);
}

static void cross_gap(struct path_walk *walk, const struct gap *gap)
{
	u64 from_ns = MAX(gap->from_ns, walk_floor(walk));

	if (gap->kind == GAP_DATA) {
		await_data(walk, gap, from_ns);
	} else if (gap->worker) {
		await_worker(walk, gap, from_ns);
	} else if (gap->kind == GAP_POOL) {
		walk_top(walk)->terms.other_work = true;
		spend_gap(walk, gap, CAUSE_NETWORK, from_ns);
	} else {
		spend_gap(walk, gap, gap->kind == GAP_TIMER ? CAUSE_TIMER : CAUSE_UNCLEAR, from_ns);
	}
}

/* A thread that is still asleep once the bytes are on their way waits for the network alone. */
static bool awaits_delivery(struct path_walk *walk, const struct gap *gap)
{
	const struct segment *wait = walk_segment(walk);

	if (gap->kind != GAP_DATA || !wait || wait->state != THREAD_BLOCKED)
		return false;
	const struct call_name *call = timeline_wait_call(walk->timeline, walk_top(walk)->thread, wait);

	return call && call_awaits_input(call) &&
	       (wait->cause == WAKE_NET || (gap->source && wait->other == gap->source->thread));
}

static void set_terms(struct path_walk *walk)
{
	struct level *level = walk_top(walk);
	const struct gap *gap = &level->gap;
	struct slice slice = owners_slice_at(walk->traffic, level->thread, walk->now_ns);
	struct step_terms *terms = &level->terms;

	terms->floor_ns =
		MAX(slice.from_ns, MAX(level->next ? level->next->end : 0, gap->kind ? gap->ready_ns : 0));
	terms->queue = gap->queue;
	if (slice.owner) {
		terms->other_work = slice.owner != level->request;
		/* A request that lies unread waits for whatever its thread does. */
		terms->inferred = terms->other_work && !gap->queue &&
				  traffic_thread(walk->traffic, level->thread)->multiplexes;
	} else {
		/* A thread that was made for the request has no other. */
		terms->other_work = gap->queue && level->thread->first_ns <= gap->ready_ns &&
				    MIN(slice.to_ns, gap->found_ns) >= walk_floor(walk) + STRAY_WORK_NS;
	}
}

static bool follow_request(struct path_walk *walk)
{
	struct level *level = walk_top(walk);
	const struct gap *gap = &level->gap;

	level->terms = (struct step_terms){ 0 };
	while (!gap_holds(gap, walk->now_ns) && ((level->next && level->next->end >= walk->now_ns) ||
						 (gap->kind && walk->now_ns <= gap->from_ns)))
		pass_transfers(walk);
	if (gap_holds(gap, walk->now_ns)) {
		struct gap copy = *gap;

		cross_gap(walk, &copy);
		return true;
	}
	set_terms(walk);
	if (!awaits_delivery(walk, gap))
		return false;
	level->terms.other_work = false;
	spend_gap(walk, gap, CAUSE_NETWORK, MAX(walk_floor(walk), (u64)walk_segment(walk)->ts));
	return true;
}

/* For a level that follows a thread: a wait for an answer leads to the request that the peer was serving. */
static bool follow_answer(struct path_walk *walk)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	const struct segment *wait = walk->traffic->connections.count ? walk_segment(walk) : NULL;

	if (!wait || wait->state != THREAD_BLOCKED || wait->stopped || walk->now_ns > thread->end_ns)
		return false;
	struct gap gap = gap_of_wait(walk->traffic, thread, wait);

	if (!gap_holds(&gap, walk->now_ns))
		return false;
	cross_gap(walk, &gap);
	return true;
}

bool request_path_step(struct path_walk *walk)
{
	return walk_top(walk)->request ? follow_request(walk) : follow_answer(walk);
}
