#include "analyze/why/walk.h"

static void rewind_list(const activities *list, size_t *count, u64 ns)
{
	while (*count && list->items[*count - 1].ts >= ns)
		--*count;
}

struct position *walk_position(struct path_walk *walk, const struct timeline_thread *thread)
{
	struct position *at = &walk->positions[thread->index];

	if (!at->placed)
		*at = (struct position){
			.segments = segments_before(thread, walk->now_ns),
			.calls = activities_before(&thread->calls, walk->now_ns),
			.waits = activities_before(&thread->waits, walk->now_ns),
			.samples = activities_before(&thread->samples, walk->now_ns),
			.level = at->level,
			.placed = true,
		};
	while (at->segments && thread->segments.items[at->segments - 1].ts >= walk->now_ns)
		at->segments--;
	rewind_list(&thread->calls, &at->calls, walk->now_ns);
	rewind_list(&thread->waits, &at->waits, walk->now_ns);
	rewind_list(&thread->samples, &at->samples, walk->now_ns);
	return at;
}

const struct segment *walk_segment(struct path_walk *walk)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	size_t count = walk_position(walk, thread)->segments;

	return count ? &thread->segments.items[count - 1] : NULL;
}

static void occupy(struct path_walk *walk, struct level *level)
{
	level->shadowed = walk->positions[level->thread->index].level;
	walk->positions[level->thread->index].level = walk->levels.count;
}

void walk_enter(struct path_walk *walk, struct level level)
{
	level.entered_ns = walk->now_ns;
	array_push(&walk->levels, level);
	occupy(walk, walk_top(walk));
}

void walk_leave(struct path_walk *walk)
{
	const struct level *level = walk_top(walk);

	if (level->owns_link)
		level->waiter->step.ns += level->entered_ns - walk->now_ns;
	walk->positions[level->thread->index].level = level->shadowed;
	walk->levels.count--;
}

void walk_switch(struct path_walk *walk, const struct timeline_thread *thread)
{
	struct level *level = walk_top(walk);

	walk->positions[level->thread->index].level = level->shadowed;
	level->thread = thread;
	occupy(walk, level);
}

struct level walk_level_behind(struct path_walk *walk, const struct timeline_thread *next,
			       const struct call_name *call, bool unborn)
{
	const struct level *from = walk_top(walk);
	struct level level = {
		.thread = next,
		.floor_ns = walk_floor(walk),
		.waiter = from->waiter,
		.crosses_loss = from->crosses_loss,
		.inferred = from->inferred || from->terms.inferred,
		.other_work = from->other_work || from->terms.other_work,
		.queue = from->queue ? from->queue : from->terms.queue,
		.collects = from->collects,
		.base = from->base,
	};

	level.crosses_loss |= timeline_lost_between(walk->timeline, walk->now_ns, walk->now_ns);
	if (from->waiter && from->waiter->depth == CHAIN_MAX) {
		from->waiter->deeper = true;
		return level;
	}
	level.waiter = causes_link(walk->causes, from->waiter, thread_actor_at(from->thread, walk->now_ns),
				   call, unborn);
	level.waiter->step.count++;
	level.owns_link = true;
	return level;
}

/* A shortage of CPUs, a stop or a loss is what it is, whoever the thread was working for. */
static bool is_work(enum cause_kind kind)
{
	return kind != CAUSE_CPU && kind != CAUSE_STOPPED && kind != CAUSE_UNFINISHED && kind != CAUSE_LOST &&
	       kind != CAUSE_UNKNOWN;
}

struct chain_step *walk_spend(struct path_walk *walk, struct path_piece piece, u64 from_ns)
{
	const struct level *level = walk_top(walk);
	bool lost = timeline_lost_between(walk->timeline, from_ns, walk->now_ns);

	piece.actor = thread_actor_at(level->thread, walk->now_ns);
	piece.waiter = level->waiter;
	piece.from_ns = from_ns;
	piece.ns = walk->now_ns - from_ns;
	piece.crosses_loss |= lost || level->crosses_loss;
	piece.inferred |= level->inferred || level->terms.inferred;
	piece.queue = level->queue ? level->queue : level->terms.queue;
	if (piece.kind == CAUSE_UNKNOWN && piece.crosses_loss && walk->timeline->seen[KIND_SWITCH])
		piece.kind = CAUSE_LOST;
	/* What ended the wait is in the part of the recording that is missing. */
	if (piece.kind == CAUSE_UNFINISHED && walk->cut)
		piece.kind = CAUSE_UNKNOWN;
	if (level->collects && (piece.kind == CAUSE_RUNNING || piece.kind == CAUSE_CPU))
		piece.label = LABEL_GC;
	piece.doing = piece.kind;
	if ((level->other_work || level->terms.other_work) && is_work(piece.kind))
		piece.kind = CAUSE_BUSY;
	walk->now_ns = from_ns;
	return causes_add(walk->causes, &piece);
}
