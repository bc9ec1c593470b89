#include "analyze/report/locks.h"

#include "analyze/timeline/timeline_futex.h"
#include "base/clock.h"
#include "base/sort.h"

/* So many of a holder's last samples and waits stand for what it did during one wait for it. */
#define HOLDER_STACKS_MAX 16

enum choice {
	WAITER,
	HOLDER,
	WAITER_STACK,
	HOLDER_STACK,
	CHOICE_COUNT
};

struct lock_row {
	struct contended_lock lock;
	u64 most_ns[CHOICE_COUNT];
};

struct lock_search {
	const struct timeline *timeline;
	const struct filter *scope;
	struct map rows, weights;
	struct map labels; /* by futex: a short wait has no stack to show that it is for a lock */
};

/* Adds to the weight that a candidate has for the row. True if no other has more. */
static bool leads(struct lock_search *search, struct lock_row *row, enum choice choice, const void *candidate,
		  u64 ns)
{
	u64 key = hash_mix(hash_mix(choice, (uintptr_t)row), (uintptr_t)candidate);

	if (!candidate || !ns)
		return false;
	ns += map_get_number(&search->weights, key);
	map_put_number(&search->weights, key, ns);
	row->most_ns[choice] = MAX(row->most_ns[choice], ns);
	return row->most_ns[choice] == ns;
}

static bool is_lock(enum stack_label label)
{
	return label >= LABEL_MUTEX && label <= LABEL_GIL;
}

static u64 futex_key(const struct timeline_thread *thread, const struct call_name *call)
{
	return hash_mix((u32)thread->pid, futex_group(call->futex));
}

/* A holder that is itself waiting for the lock has not got it yet. */
static void weigh_holder_stacks(struct lock_search *search, struct lock_row *row, const activities *list,
				u64 from_ns, u64 to_ns)
{
	u64 sample_ns = NS_PER_S / MAX(search->timeline->info.sample_hz, 1);
	size_t count = activities_before(list, to_ns);

	for (size_t at = count; at-- && count - at <= HOLDER_STACKS_MAX && list->items[at].end >= from_ns;) {
		const struct activity *seen = &list->items[at];
		const struct stack *stack = timeline_stack(search->timeline, seen);
		u64 ns = seen->end > seen->ts ? MIN(seen->end, to_ns) - MAX(seen->ts, from_ns) : sample_ns;

		if (stack_kept(stack)->label != row->lock.label &&
		    leads(search, row, HOLDER_STACK, stack, ns))
			row->lock.holder_stack = stack;
	}
}

static struct lock_row *row_of(struct lock_search *search, const struct timeline_thread *thread,
			       const struct call_name *call, const struct kept_stack *stack)
{
	enum stack_label label = (enum stack_label)map_get_number(&search->labels, futex_key(thread, call));

	if (stack->label || (!label && timeline_is_mutex(search->timeline, thread->pid, call->futex)))
		label = stack->label ? stack->label : LABEL_MUTEX;
	/* A thread of Java's waits for every monitor, and for other things, on one futex. */
	bool by_stack = label == LABEL_MONITOR || label == LABEL_JAVA_LOCK;

	if (!is_lock(label) || (by_stack && !stack->label))
		return NULL;
	u64 address = label == LABEL_GIL || by_stack ? 0 : call->futex;
	u64 key = hash_mix(hash_mix(label, (u32)thread->pid), by_stack ? stack->site : address);
	struct lock_row *row = map_get(&search->rows, key);

	if (!row) {
		map_put(&search->rows, key, row = NEW(struct lock_row));
		row->lock = (struct contended_lock){ .pid = thread->pid, .address = address, .label = label };
	}
	return row;
}

static void add_wait(struct lock_search *search, const struct timeline_thread *thread,
		     const struct segment *wait, const struct call_name *call, u64 *whole_ns)
{
	const struct stack *stack = timeline_wait_stack(search->timeline, thread, wait);
	struct lock_row *row = row_of(search, thread, call, stack_kept(stack));
	u64 end_ns = segment_end(thread, wait), ns = end_ns - wait->ts;
	const struct timeline_thread *holder = wait->other;

	if (!row)
		return;
	*whole_ns += ns;
	row->lock.waits += !wait->resumed;
	row->lock.ns += ns;
	row->lock.longest_ns = MAX(row->lock.longest_ns, *whole_ns);
	if (leads(search, row, WAITER, thread, ns))
		row->lock.waiter = thread_actor_at(thread, end_ns);
	if (leads(search, row, WAITER_STACK, stack, ns))
		row->lock.waiter_stack = stack;
	if (wait->unfinished)
		holder = timeline_mutex_owner(search->timeline, thread->pid, call->futex);
	if (!holder)
		return;
	if (leads(search, row, HOLDER, holder, ns))
		row->lock.holder = thread_actor_at(holder, end_ns);
	weigh_holder_stacks(search, row, &holder->samples, wait->ts, end_ns);
	weigh_holder_stacks(search, row, &holder->waits, wait->ts, end_ns);
}

static const struct call_name *futex_call(const struct timeline *timeline,
					  const struct timeline_thread *thread, const struct segment *wait)
{
	const struct call_name *call =
		wait->state == THREAD_BLOCKED ? timeline_wait_call(timeline, thread, wait) : NULL;

	return call && call->futex ? call : NULL;
}

static void find_labels(struct lock_search *search, const struct timeline_thread *thread)
{
	for (size_t at = 0; at < thread->waits.count; at++) {
		const struct activity *wait = &thread->waits.items[at];
		enum stack_label label = stack_kept(timeline_stack(search->timeline, wait))->label;
		const struct call_name *call =
			is_lock(label) ? timeline_call(search->timeline,
						       activities_find(&thread->calls, wait->ts, wait->end))
				       : NULL;

		if (call && call->futex)
			map_put_number(&search->labels, futex_key(thread, call), label);
	}
}

static void add_thread(struct lock_search *search, const struct timeline_thread *thread)
{
	const struct filter *scope = search->scope;
	u64 whole_ns = 0;

	if (!filter_wants_task(scope, thread->pid, thread->tid))
		return;
	for (size_t at = 0; at < thread->segments.count; at++) {
		const struct segment *wait = &thread->segments.items[at];
		const struct call_name *call = futex_call(search->timeline, thread, wait);

		if (call && segment_end(thread, wait) >= scope->from_ns &&
		    (!scope->to_ns || wait->ts <= scope->to_ns))
			add_wait(search, thread, wait, call, &whole_ns);
		if (wait->state == THREAD_BLOCKED && !wait->resumed)
			whole_ns = 0;
	}
}

static int by_time(const void *first, const void *second)
{
	const struct contended_lock *a = first, *b = second;

	return descending(a->ns, b->ns) ?: ascending(a->address, b->address);
}

void locks_find(contended_locks *out, const struct timeline *timeline, const struct filter *scope)
{
	struct lock_search search = { .timeline = timeline, .scope = scope };
	const struct map_slot *slot;

	if (!timeline->futexes.count)
		return;
	for (size_t i = 0; i < timeline->threads.count; i++)
		find_labels(&search, timeline->threads.items[i]);
	for (size_t i = 0; i < timeline->threads.count; i++)
		add_thread(&search, timeline->threads.items[i]);
	for (size_t at = 0; (slot = map_next(&search.rows, &at));)
		array_push(out, ((const struct lock_row *)slot->value)->lock);
	array_sort(out, by_time);
	map_free(&search.rows, free);
	map_free(&search.weights, NULL);
	map_free(&search.labels, NULL);
}
