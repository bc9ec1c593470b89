/*
 * The walk goes backwards in time. While its thread runs, or waits for something that is no traced thread,
 * that is the cause. Where a traced thread ended the wait, the walk moves to that thread, and comes back at
 * the start of the wait: a background thread that held a lock for a moment is blamed for that moment alone.
 *
 * There are two exceptions, where the walk stays with the waker back to its birth. make is woken by each
 * quick rule while its slow one runs, so its last wait covers only the tail of the slow one. And a stage of a
 * pipeline that has to wait for its neighbour had time to spare for the work that it did before.
 */
#include "analyze/why/critical_path.h"

#include <stdlib.h>

#include "analyze/why/causes.h"
#include "base/clock.h"

/* A dying thread wakes its joiner a little before or after its exit event, as the kernel's version has it. */
#define EXIT_SLACK_NS NS_PER_MS
/* Running time goes to a call only if that took so long: the timeline does not hold every short one. */
#define BUSY_CALL_NS (10 * NS_PER_MS)
#define POLLS_MIN 3
/* An idle CPU takes less than this to start a thread. A longer delay is a shortage, such as a cgroup's quota.
 */
#define WAKE_UP_NS NS_PER_MS

/* A thread that the walk has moved to. */
struct level {
	const struct timeline_thread *thread;
	u64 floor_ns; /* where the walk goes back to the level before */
	u64 entered_ns;
	struct link *waiter;
	bool owns_link, crosses_loss;
};

/* Time only falls, so each count only falls: it is of the items that start before the walk's time. */
struct position {
	size_t segments, calls, waits, samples;
	size_t level; /* plus 1, while the thread has one */
	bool placed;
};

struct path_walk {
	const struct timeline *timeline;
	struct causes *causes;
	struct position *positions; /* for each thread */
	ARRAY(struct level) levels;
	u64 now_ns;
	bool of_process;
	u64 budget; /* of segments to look back over, which keeps the time linear */
};

static struct level *top(struct path_walk *walk)
{
	return &walk->levels.items[walk->levels.count - 1];
}

static void rewind_list(const activities *list, size_t *count, u64 ns)
{
	while (*count && list->items[*count - 1].ts >= ns)
		--*count;
}

static struct position *position_of(struct path_walk *walk, const struct timeline_thread *thread)
{
	struct position *at = &walk->positions[thread->index];

	if (!at->placed)
		*at = (struct position){
			.segments = thread->segments.count,
			.calls = thread->calls.count,
			.waits = thread->waits.count,
			.samples = thread->samples.count,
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

/* The last of the first `count`, if it reaches past `ns`. */
static const struct activity *reaching(const activities *list, size_t count, u64 ns)
{
	return count && list->items[count - 1].end > ns ? &list->items[count - 1] : NULL;
}

static void leave(struct path_walk *walk)
{
	const struct level *level = top(walk);

	if (level->owns_link)
		level->waiter->step.ns += level->entered_ns - walk->now_ns;
	walk->positions[level->thread->index].level = 0;
	walk->levels.count--;
}

static void enter(struct path_walk *walk, struct level level)
{
	level.entered_ns = walk->now_ns;
	array_push(&walk->levels, level);
	walk->positions[level.thread->index].level = walk->levels.count;
}

/*
 * Goes back to a thread that is in the chain already, as when a server was woken by its client. False if no
 * time has passed since the walk left it, which only a faulty recording can bring about.
 */
static bool return_to(struct path_walk *walk, const struct timeline_thread *thread)
{
	size_t level = walk->positions[thread->index].level;

	if (level == walk->levels.count || walk->levels.items[level].entered_ns == walk->now_ns)
		return false;
	while (walk->levels.count > level)
		leave(walk);
	return true;
}

/* The next level, behind a link from the present one. */
static struct level level_behind(struct path_walk *walk, const struct timeline_thread *next,
				 const struct call_name *call, bool unborn)
{
	const struct level *from = top(walk);
	struct level level = {
		.thread = next,
		.floor_ns = from->floor_ns,
		.waiter = from->waiter,
		.crosses_loss = from->crosses_loss,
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

/* The other thread takes the present one's place in the chain. */
static void hand_over(struct path_walk *walk, const struct timeline_thread *other)
{
	struct level level = *top(walk);

	/* If the path comes to that one again, it does so as to any other: behind a link. */
	walk->positions[level.thread->index].level = 0;
	level.thread = other;
	level.owns_link = false;
	enter(walk, level);
}

/* To another process, a thread's end is its process's end. */
static const struct timeline_thread *life_of(const struct timeline_thread *child,
					     const struct timeline_thread *waiter)
{
	return child->pid == waiter->pid ? child : child->leader;
}

struct habits {
	u64 waiting_ns, busy_ns, timer_ns, timer_count;
};

/* What a thread did from `from_ns` up to the walk's time. False if the budget has run out. */
static bool find_habits(struct path_walk *walk, const struct timeline_thread *thread, u64 from_ns,
			struct habits *habits)
{
	u64 end_ns = walk->now_ns;

	*habits = (struct habits){ 0 };
	for (size_t at = position_of(walk, thread)->segments; at-- && end_ns > from_ns; walk->budget--) {
		const struct segment *segment = &thread->segments.items[at];
		u64 ns = end_ns - MAX((u64)segment->ts, from_ns);

		if (!walk->budget)
			return false;
		if (segment->state == THREAD_BLOCKED && segment->cause == WAKE_TASK)
			habits->waiting_ns += ns;
		else if (segment->state == THREAD_BLOCKED || segment->state == THREAD_RUNNING)
			habits->busy_ns += ns;
		habits->timer_ns += segment->cause == WAKE_TIMER ? ns : 0;
		habits->timer_count += segment->cause == WAKE_TIMER;
		end_ns = segment->ts;
	}
	return true;
}

/*
 * Whether the whole of a child's life held up the thread that its end woke. It did not if that thread had
 * work of its own for most of it, or if the child is a thread that polled until it was told to end.
 */
static bool held_up_from_birth(struct path_walk *walk, const struct timeline_thread *thread,
			       const struct timeline_thread *child, u64 wait_ns)
{
	u64 birth_ns = MAX(life_of(child, thread)->first_ns, top(walk)->floor_ns);
	u64 death_ns = child->exited ? child->exit_ns : child->end_ns;
	struct habits own, childs;

	if (!life_of(child, thread)->parent || birth_ns >= wait_ns ||
	    death_ns > walk->now_ns + EXIT_SLACK_NS || !find_habits(walk, thread, birth_ns, &own) ||
	    own.busy_ns > own.waiting_ns)
		return false;
	return child->pid != thread->pid || (find_habits(walk, child, birth_ns, &childs) &&
					     (childs.timer_count < POLLS_MIN ||
					      childs.timer_ns < (childs.busy_ns + childs.waiting_ns) / 2));
}

static bool is_pipeline(const struct timeline_thread *thread, const struct timeline_thread *waker,
			const struct call_name *call)
{
	return call && thread->pid != waker->pid && !strncmp(call->object, "pipe:", strlen("pipe:"));
}

/* Moves to the traced thread that ended a wait. False if it cannot. */
static bool follow_waker(struct path_walk *walk, const struct segment *wait)
{
	const struct timeline_thread *thread = top(walk)->thread, *waker = wait->other;
	const struct position *at = &walk->positions[thread->index];

	if (walk->positions[waker->index].level)
		return return_to(walk, waker);
	const struct call_name *call =
		timeline_call(walk->timeline, reaching(&thread->calls, at->calls, wait->ts));
	const struct stack *stack =
		timeline_stack(walk->timeline, reaching(&thread->waits, at->waits, wait->ts));

	/* An idle thread that its process's exit killed happened to die last. It held up nothing. */
	if (waker->pid == thread->pid && (walk->levels.count > 1 || walk->of_process) &&
	    segment_is_final(thread, wait)) {
		hand_over(walk, waker);
		return true;
	}
	bool from_birth =
		is_pipeline(thread, waker, call) || held_up_from_birth(walk, thread, waker, wait->ts);
	struct level level = level_behind(walk, waker, call, false);

	/* A waker that was born during the wait hands the rest of it to its parent. */
	u64 floor_ns = from_birth ? MIN(life_of(waker, thread)->first_ns, (u64)wait->ts) : (u64)wait->ts;

	level.floor_ns = MAX(level.floor_ns, floor_ns);
	if (level.owns_link) {
		level.waiter->from_birth |= from_birth;
		causes_add_stack(walk->causes, &level.waiter->step, stack,
				 walk->now_ns - MAX((u64)wait->ts, level.floor_ns));
	}
	enter(walk, level);
	return true;
}

static bool follow_parent(struct path_walk *walk, const struct timeline_thread *parent)
{
	if (walk->positions[parent->index].level)
		return return_to(walk, parent);
	enter(walk, level_behind(walk, parent, NULL, true));
	return true;
}

/* The kernel's own threads finish most writes, and commit journals. */
static bool is_storage_thread(const struct timeline_thread *thread)
{
	static const char *const starts[] = { "jbd2/", "xfs", "btrfs", "kblockd", "dmcrypt", "f2fs" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (!strncmp(thread_actor(thread)->comm, starts[i], strlen(starts[i])))
			return true;
	return false;
}

static enum cause_kind kind_of_wait(const struct segment *wait, enum call_action action)
{
	if (wait->stopped)
		return CAUSE_STOPPED;
	if (wait->unfinished)
		return CAUSE_UNFINISHED;
	if (wait->cause == WAKE_BLOCK || action == CALL_FLUSH ||
	    (wait->uninterruptible && wait->other && is_storage_thread(wait->other)))
		return CAUSE_DISK;
	switch (wait->cause) {
	case WAKE_TIMER:
		return CAUSE_TIMER;
	case WAKE_NET:
		return CAUSE_NETWORK;
	case WAKE_IRQ:
		return action == CALL_SLEEP ? CAUSE_TIMER : CAUSE_INTERRUPT;
	case WAKE_TASK:
		return wait->other && wait->other->traced ? CAUSE_UNKNOWN : CAUSE_OUTSIDE;
	default:
		return CAUSE_UNKNOWN;
	}
}

/* Gives the time from `from_ns` on to the piece, and moves the walk there. */
static struct chain_step *spend(struct path_walk *walk, struct path_piece piece, u64 from_ns)
{
	const struct level *level = top(walk);
	bool lost = timeline_lost_between(walk->timeline, from_ns, walk->now_ns);

	piece.actor = thread_actor_at(level->thread, walk->now_ns);
	piece.waiter = level->waiter;
	piece.ns = walk->now_ns - from_ns;
	piece.crosses_loss |= lost || level->crosses_loss;
	if (piece.kind == CAUSE_UNKNOWN && (piece.crosses_loss && walk->timeline->seen[KIND_SWITCH]))
		piece.kind = CAUSE_LOST;
	walk->now_ns = from_ns;
	return causes_add(walk->causes, &piece);
}

static void spend_blocked(struct path_walk *walk, const struct segment *wait, u64 from_ns)
{
	const struct timeline_thread *thread = top(walk)->thread;
	const struct position *at = &walk->positions[thread->index];
	struct path_piece piece = { .call = timeline_call(walk->timeline,
							  reaching(&thread->calls, at->calls, wait->ts)) };
	u64 ns = walk->now_ns - from_ns;

	piece.waiting = true;
	piece.kind = kind_of_wait(wait, piece.call ? piece.call->action : CALL_OTHER);
	piece.other = wait->other ? thread_actor_at(wait->other, walk->now_ns) : NULL;
	/* A loss can end the segment, and with it the knowledge of what ended the wait. */
	piece.crosses_loss = timeline_lost_between(walk->timeline, from_ns, segment_end(thread, wait));
	causes_add_stack(walk->causes, spend(walk, piece, from_ns),
			 timeline_stack(walk->timeline, reaching(&thread->waits, at->waits, wait->ts)), ns);
}

/* A flush sleeps and wakes many times. More CPUs would not make those wake-ups quicker; fewer flushes would.
 */
static void spend_runnable(struct path_walk *walk, const struct segment *wait, u64 from_ns)
{
	const struct timeline_thread *thread = top(walk)->thread;
	const struct activity *activity =
		reaching(&thread->calls, walk->positions[thread->index].calls, wait->ts);
	const struct call_name *call = timeline_call(walk->timeline, activity);
	struct path_piece piece = { .kind = CAUSE_CPU, .waiting = true };

	if (wait->other)
		piece.other = thread_actor_at(wait->other, walk->now_ns);
	else if (call && call->action == CALL_FLUSH && !wait->preempted &&
		 segment_end(thread, wait) - wait->ts < WAKE_UP_NS)
		piece = (struct path_piece){ .kind = CAUSE_DISK, .call = call };
	spend(walk, piece, from_ns);
}

/* For a thread that runs, or whose state is not known. Stops at the edge of a call that is worth naming. */
static void spend_active(struct path_walk *walk, const struct segment *segment, u64 from_ns)
{
	const struct timeline_thread *thread = top(walk)->thread;
	const struct position *at = &walk->positions[thread->index];
	const struct activity *call = reaching(&thread->calls, at->calls, from_ns);
	struct path_piece piece = { .running = segment && segment->state == THREAD_RUNNING };

	piece.kind = piece.running ? CAUSE_RUNNING : CAUSE_UNKNOWN;
	piece.crosses_loss =
		segment && !piece.running && timeline_lost_between(walk->timeline, segment->ts, walk->now_ns);
	if (call && call->end < walk->now_ns) {
		from_ns = call->end;
	} else if (call) {
		enum call_action action = timeline_call(walk->timeline, call)->action;

		from_ns = MAX(from_ns, call->ts);
		if (action == CALL_FLUSH)
			piece.kind = CAUSE_DISK;
		else if (action == CALL_SLEEP && !piece.running)
			piece.kind = CAUSE_TIMER;
		if (piece.kind != CAUSE_RUNNING ||
		    (call->end - call->ts >= BUSY_CALL_NS && walk->now_ns - from_ns >= NS_PER_MS))
			piece.call = timeline_call(walk->timeline, call);
	}
	struct chain_step *step = spend(walk, piece, from_ns);

	if (piece.kind == CAUSE_DISK || piece.kind == CAUSE_TIMER || (step->total_weight && !step->sampled))
		return;
	for (size_t i = at->samples; i-- && thread->samples.items[i].ts >= from_ns;) {
		step->sampled = true;
		causes_add_stack(walk->causes, step,
				 timeline_stack(walk->timeline, &thread->samples.items[i]), 1);
	}
}

/* The thread whose exit_group killed the present one, if the walk came here through that death. */
static const struct timeline_thread *killer_of(struct path_walk *walk)
{
	const struct level *level = top(walk);
	const struct timeline_thread *exit_group_caller = level->thread->leader->exit_group_caller;

	if (!exit_group_caller || walk->positions[exit_group_caller->index].level ||
	    (walk->levels.count == 1 && !walk->of_process))
		return NULL;
	return exit_group_caller->last_call_ns < level->entered_ns &&
			       exit_group_caller->last_call_ns <= walk->now_ns
		       ? exit_group_caller
		       : NULL;
}

static void take_step(struct path_walk *walk)
{
	const struct timeline_thread *thread = top(walk)->thread;
	const struct position *at = position_of(walk, thread);
	const struct segment *segment = at->segments ? &thread->segments.items[at->segments - 1] : NULL;
	u64 from_ns = MAX(top(walk)->floor_ns, thread_actor_at(thread, walk->now_ns)->ts);
	const struct timeline_thread *killer = killer_of(walk);

	/* A thread that was still at work when its process ended held up nothing but the end itself. */
	if (killer && killer->last_call_ns == walk->now_ns) {
		hand_over(walk, killer);
		return;
	}
	if (killer)
		from_ns = MAX(from_ns, killer->last_call_ns);
	if (!segment && thread->parent && follow_parent(walk, thread->parent))
		return;
	if (!segment) {
		spend_active(walk, NULL, from_ns);
		return;
	}
	if (walk->now_ns > thread->end_ns) {
		spend_active(walk, NULL, MAX(from_ns, thread->end_ns));
		return;
	}
	from_ns = MAX(from_ns, (u64)segment->ts);
	if (segment->state == THREAD_RUNNABLE)
		spend_runnable(walk, segment, from_ns);
	else if (segment->state != THREAD_BLOCKED)
		spend_active(walk, segment, from_ns);
	else if (!segment->other || !segment->other->traced || segment->stopped ||
		 !follow_waker(walk, segment))
		spend_blocked(walk, segment, from_ns);
}

void critical_path_explain(struct explanation *out, const struct timeline *timeline,
			   const struct timeline_thread *thread, bool of_process, u64 from_ns, u64 to_ns)
{
	*out = (struct explanation){ .thread = thread, .from_ns = from_ns, .to_ns = to_ns };
	struct path_walk walk = {
		.timeline = timeline,
		.causes = causes_new(out),
		.positions = memory_new(timeline->threads.count, sizeof(struct position)),
		.now_ns = to_ns,
		.of_process = of_process,
		.budget = 8 * timeline->event_count,
	};

	enter(&walk, (struct level){ .thread = thread, .floor_ns = from_ns });
	/* At one moment a thread is entered and left at most once, unless events contradict each other. */
	for (size_t moves = 0; walk.levels.count;) {
		u64 before_ns = walk.now_ns;

		if (walk.now_ns <= top(&walk)->floor_ns)
			leave(&walk);
		else if (moves > 2 * timeline->threads.count)
			spend(&walk, (struct path_piece){ .kind = CAUSE_UNKNOWN }, top(&walk)->floor_ns);
		else
			take_step(&walk);
		moves = walk.now_ns < before_ns ? 0 : moves + 1;
	}
	causes_finish(walk.causes);
	free(walk.positions);
	free(walk.levels.items);
}
