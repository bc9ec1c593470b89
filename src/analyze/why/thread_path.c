/*
 * The walk goes backwards in time. While its thread runs, or waits for something that is no traced thread,
 * that is the cause. Where a traced thread ended the wait, the walk moves to that thread, and comes back at
 * the start of the wait: a background thread that held a lock for a moment is blamed for that moment alone.
 *
 * There are two exceptions, where the walk stays with the waker back to its birth. make is woken by each
 * quick rule while its slow one runs, so its last wait covers only the tail of the slow one. And a stage of a
 * pipeline that has to wait for its neighbour had time to spare for the work that it did before.
 */
#include "analyze/why/thread_path.h"

#include "analyze/timeline/timeline_futex.h"
#include "base/clock.h"

/* A dying thread wakes its joiner a little before or after its exit event, as the kernel's version has it. */
#define EXIT_SLACK_NS NS_PER_MS
/* Running time goes to a call only if that took so long: the timeline does not hold every short one. */
#define BUSY_CALL_NS (10 * NS_PER_MS)
#define POLLS_MIN 3
#define SAMPLE_REACH_NS (30 * NS_PER_MS)
/* An idle CPU starts a thread sooner than this. A longer delay is a shortage, as under a quota. */
#define WAKE_UP_NS NS_PER_MS

/* The last of the first `count`, if it reaches past `ns`. */
static const struct activity *reaching(const activities *list, size_t count, u64 ns)
{
	return count && list->items[count - 1].end > ns ? &list->items[count - 1] : NULL;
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
		walk_leave(walk);
	return true;
}

/* The other thread takes the present one's place in the chain. */
static void hand_over(struct path_walk *walk, const struct timeline_thread *other)
{
	struct level level = *walk_top(walk);

	/* If the path comes to that one again, it does so as to any other: behind a link. */
	walk->positions[level.thread->index].level = 0;
	level.thread = other;
	level.owns_link = false;
	walk_enter(walk, level);
}

/* To another process, a thread's end is its process's end. */
static const struct timeline_thread *life_of(const struct timeline_thread *child,
					     const struct timeline_thread *waiter)
{
	return child->pid == waiter->pid ? child : child->leader;
}

struct time_split {
	u64 waiting_ns, busy_ns, timer_ns, timer_count;
};

/* What a thread did from `from_ns` up to the walk's time. False if the budget has run out. */
static bool split_time(struct path_walk *walk, const struct timeline_thread *thread, u64 from_ns,
		       struct time_split *split)
{
	u64 end_ns = walk->now_ns;

	*split = (struct time_split){ 0 };
	for (size_t at = walk_position(walk, thread)->segments; at-- && end_ns > from_ns; walk->budget--) {
		const struct segment *segment = &thread->segments.items[at];
		u64 ns = end_ns - MAX((u64)segment->ts, from_ns);

		if (!walk->budget)
			return false;
		if (segment->state == THREAD_BLOCKED && segment->cause == WAKE_TASK)
			split->waiting_ns += ns;
		else if (segment->state == THREAD_BLOCKED || segment->state == THREAD_RUNNING)
			split->busy_ns += ns;
		split->timer_ns += segment->cause == WAKE_TIMER ? ns : 0;
		split->timer_count += segment->cause == WAKE_TIMER;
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
	u64 birth_ns = MAX(life_of(child, thread)->first_ns, walk_floor(walk));
	u64 death_ns = child->exited ? child->exit_ns : child->end_ns;
	struct time_split own, of_child;

	if (!life_of(child, thread)->parent || birth_ns >= wait_ns ||
	    death_ns > walk->now_ns + EXIT_SLACK_NS || !split_time(walk, thread, birth_ns, &own) ||
	    own.busy_ns > own.waiting_ns)
		return false;
	return child->pid != thread->pid ||
	       (split_time(walk, child, birth_ns, &of_child) &&
		(of_child.timer_count < POLLS_MIN ||
		 of_child.timer_ns < (of_child.busy_ns + of_child.waiting_ns) / 2));
}

static bool is_pipeline(const struct timeline_thread *thread, const struct timeline_thread *waker,
			const struct call_name *call)
{
	return call && thread->pid != waker->pid && !strncmp(call->object, "pipe:", strlen("pipe:"));
}

/* Moves to the traced thread that ended a wait. False if it cannot. */
static bool follow_waker(struct path_walk *walk, const struct segment *wait)
{
	const struct timeline_thread *thread = walk_top(walk)->thread, *waker = wait->other;
	const struct position *at = &walk->positions[thread->index];

	if (walk_has(walk, waker))
		return return_to(walk, waker);
	const struct call_name *call =
		timeline_call(walk->timeline, reaching(&thread->calls, at->calls, wait->ts));
	const struct stack *stack =
		timeline_stack(walk->timeline, reaching(&thread->waits, at->waits, wait->ts));

	/* An idle thread that its process's exit killed happened to die last. It held up nothing. */
	if (waker->pid == thread->pid && !walk_top(walk)->request &&
	    (walk->levels.count > 1 || walk->of_process) && segment_is_final(thread, wait)) {
		hand_over(walk, waker);
		return true;
	}
	/* A thread may end just after it lets go of a lock, but that is not what was awaited. */
	bool is_lock = stack_kept(stack)->label ||
		       (call && call->futex && timeline_is_mutex(walk->timeline, thread->pid, call->futex));
	bool from_birth = is_pipeline(thread, waker, call) ||
			  (!is_lock && held_up_from_birth(walk, thread, waker, wait->ts));
	struct level level = walk_level_behind(walk, waker, call, false);

	/* A waker that was born during the wait hands the rest of it to its parent. */
	u64 floor_ns = from_birth ? MIN(life_of(waker, thread)->first_ns, (u64)wait->ts) : (u64)wait->ts;

	level.floor_ns = MAX(level.floor_ns, floor_ns);
	/* What such a thread did before it wrote may have been for anybody. */
	bool is_guess = call && (call->action == CALL_READ || call->action == CALL_POLL) &&
			traffic_thread(walk->traffic, waker)->interleaves;

	level.inferred |= is_guess;
	level.collects |= stack_kept(stack)->label == LABEL_GC;
	if (level.owns_link) {
		level.waiter->inferred |= is_guess;
		level.waiter->step.count -= wait->resumed && level.waiter->step.count > 1;
		level.waiter->from_birth |= from_birth;
		causes_add_stack(walk->causes, &level.waiter->step, stack,
				 walk->now_ns - MAX((u64)wait->ts, level.floor_ns));
	}
	walk_enter(walk, level);
	return true;
}

static bool follow_parent(struct path_walk *walk, const struct timeline_thread *parent)
{
	if (walk_has(walk, parent))
		return return_to(walk, parent);
	walk_enter(walk, walk_level_behind(walk, parent, NULL, true));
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

/* The walk may leave a wait and come back to it, and it is still one. */
static bool is_first_visit(struct path_walk *walk, const struct segment *wait)
{
	struct position *at = &walk->positions[walk_top(walk)->thread->index];
	bool is_first = at->counted != wait;

	at->counted = wait;
	return is_first;
}

static void spend_blocked(struct path_walk *walk, const struct segment *wait, u64 from_ns)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	const struct position *at = &walk->positions[thread->index];
	struct path_piece piece = { .call = timeline_call(walk->timeline,
							  reaching(&thread->calls, at->calls, wait->ts)) };
	u64 ns = walk->now_ns - from_ns;

	piece.waiting = is_first_visit(walk, wait) && !wait->resumed;
	piece.stack = timeline_stack(walk->timeline, reaching(&thread->waits, at->waits, wait->ts));
	piece.kind = kind_of_wait(wait, piece.call ? piece.call->action : CALL_OTHER);
	piece.other = wait->other ? thread_actor_at(wait->other, walk->now_ns) : NULL;
	/* A loss can end the segment, and with it the knowledge of what ended the wait. */
	piece.crosses_loss = timeline_lost_between(walk->timeline, from_ns, segment_end(thread, wait));
	causes_add_stack(walk->causes, walk_spend(walk, piece, from_ns), piece.stack, ns);
}

static bool sample_collects(const struct timeline *timeline, const struct activity *sample)
{
	return stack_kept(timeline_stack(timeline, sample))->label == LABEL_GC;
}

/* A piece that is too short to have a sample goes by the one before. */
static bool was_collecting(struct path_walk *walk, u64 from_ns)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	size_t count = walk->positions[thread->index].samples;
	const struct activity *sample = count ? &thread->samples.items[count - 1] : NULL;

	return stack_label_of_thread(thread_actor_at(thread, walk->now_ns)->comm) == LABEL_GC ||
	       (sample && sample->ts + SAMPLE_REACH_NS >= from_ns && sample_collects(walk->timeline, sample));
}

/* The many short wake-ups of a flush count as the disk: more CPUs would not make them quicker. */
static void spend_runnable(struct path_walk *walk, const struct segment *wait, u64 from_ns)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	const struct activity *activity =
		reaching(&thread->calls, walk->positions[thread->index].calls, wait->ts);
	const struct call_name *call = timeline_call(walk->timeline, activity);
	struct path_piece piece = { .kind = CAUSE_CPU,
				    .label = was_collecting(walk, from_ns) ? LABEL_GC : LABEL_NONE,
				    .waiting = is_first_visit(walk, wait) };

	if (wait->other)
		piece.other = thread_actor_at(wait->other, walk->now_ns);
	else if (call && call->action == CALL_FLUSH && !wait->preempted &&
		 segment_end(thread, wait) - wait->ts < WAKE_UP_NS)
		piece = (struct path_piece){ .kind = CAUSE_DISK, .call = call };
	walk_spend(walk, piece, from_ns);
}

/* A collection is its own cause, so a piece ends where samples enter or leave one. Returns its start. */
static u64 split_at_collection(struct path_walk *walk, struct path_piece *piece, u64 from_ns)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	const struct activity *samples = thread->samples.items;
	size_t count = walk->positions[thread->index].samples;
	bool collects = was_collecting(walk, from_ns);

	piece->label = collects ? LABEL_GC : LABEL_NONE;
	if (!count || collects != sample_collects(walk->timeline, &samples[count - 1]))
		return from_ns;
	for (size_t i = count - 1; i-- && samples[i].ts >= from_ns;)
		if (sample_collects(walk->timeline, &samples[i]) != collects)
			return MIN(samples[i].ts + 1, walk->now_ns - 1);
	return from_ns;
}

/* For a thread that runs, or whose state is not known. Stops at the edge of a call that is worth naming. */
static void spend_active(struct path_walk *walk, const struct segment *segment, u64 from_ns)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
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
	if (piece.kind == CAUSE_RUNNING)
		from_ns = split_at_collection(walk, &piece, from_ns);
	/* A wait's own event has its stack, even if a switch is missing. */
	if (!piece.running)
		piece.stack = timeline_stack(walk->timeline, reaching(&thread->waits, at->waits, from_ns));
	u64 ns = walk->now_ns - from_ns;
	struct chain_step *step = walk_spend(walk, piece, from_ns);

	if (piece.stack)
		causes_add_stack(walk->causes, step, piece.stack, ns);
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
	const struct level *level = walk_top(walk);
	const struct timeline_thread *killer = level->thread->leader->exit_group_caller;

	if (!killer || level->request || walk_has(walk, killer) ||
	    (walk->levels.count == 1 && !walk->of_process))
		return NULL;
	bool was_earlier = killer->last_call_ns < level->entered_ns && killer->last_call_ns <= walk->now_ns;

	return was_earlier ? killer : NULL;
}

void thread_path_step(struct path_walk *walk)
{
	const struct timeline_thread *thread = walk_top(walk)->thread;
	const struct segment *segment = walk_segment(walk);
	u64 from_ns = MAX(walk_floor(walk), thread_actor_at(thread, walk->now_ns)->ts);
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
