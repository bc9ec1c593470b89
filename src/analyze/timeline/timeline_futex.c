#include "analyze/timeline/timeline_futex.h"

#include <errno.h>
#include <linux/futex.h>

struct futex_state {
	bool is_mutex;
	s32 owner_tid; /* or 0 */
	u64 owner_ns;  /* when that was so */

	/* The last wait that timed out. */
	struct timeline_thread *waiter;
	size_t segment;
	u64 returned_ns;

	/* The last call to wake its waiters. */
	struct timeline_thread *waker;
	u64 wake_ns;
};

static u64 futex_key(s32 pid, u64 address)
{
	return hash_mix((u32)pid, futex_group(address));
}

static bool is_wake(const struct event *event)
{
	const struct value *op = tag_enum(event, TAG_FUTEX_OP);
	u64 command = op ? op->u & (u32)FUTEX_CMD_MASK : FUTEX_WAIT;

	return command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET || command == FUTEX_UNLOCK_PI;
}

static s32 owner_in(const struct event *event)
{
	const struct value *mutex = tag_value(event, TAG_MUTEX_OWNER, FIELD_STRUCT, FIELD_STRUCT);

	if (!mutex || !mutex->size)
		return 0;
	const struct field *field = &event->type->fields[mutex - event->args];
	const struct value *owner = &mutex->items[mutex->size - 1];

	if (owner->state != VALUE_SET || field->members[mutex->size - 1].type != FIELD_INT)
		return 0;
	return (s32)owner->i;
}

static void see_owner(struct futex_state *futex, s32 tid, u64 ns)
{
	if (ns >= futex->owner_ns) {
		futex->owner_tid = tid;
		futex->owner_ns = ns;
	}
}

/*
 * A holder may let go between a waiter's timeout and its next wait, which then never blocks. That is usual
 * for the GIL, whose waiter asks for it in between. Only the holder's call then shows who ended the series.
 */
static void credit_waker(struct futex_state *futex, bool woke_a_waiter)
{
	struct timeline_thread *waiter = futex->waiter;

	if (!waiter || !futex->waker || waiter == futex->waker || futex->segment >= waiter->segments.count)
		return;
	struct segment *wait = &waiter->segments.items[futex->segment];
	u64 timeout_ns = segment_end(waiter, wait);

	if (wait->cause == WAKE_TIMER && futex->wake_ns >= timeout_ns &&
	    futex->wake_ns < futex->returned_ns + (timeout_ns - wait->ts) / BRIEF_PARTS) {
		wait->cause = WAKE_TASK;
		wait->other = futex->waker;
		wait->resumed = woke_a_waiter && waiter->blocked_ns > futex->returned_ns;
	}
}

void timeline_add_futex(struct timeline *timeline, struct timeline_thread *thread, const struct event *event,
			const struct activity *call)
{
	const struct value *address = tag_number(event, TAG_FUTEX);

	if (!address)
		return;
	u64 key = futex_key(thread->pid, address->u);
	struct futex_state *futex = map_get(&timeline->futexes, key);
	s32 owner_tid = owner_in(event);

	if (!futex)
		map_put(&timeline->futexes, key, futex = arena_new(&timeline->arena, 1, sizeof(*futex)));
	if (is_wake(event)) {
		see_owner(futex, 0, call->ts);
		futex->waker = thread;
		futex->wake_ns = call->ts;
		credit_waker(futex, call_result(event) > 0);
	} else if (owner_tid) {
		bool got_it = event->ret.state == VALUE_SET && !event->error;

		futex->is_mutex = true;
		see_owner(futex, got_it ? thread->tid : owner_tid, got_it ? call->end : call->ts);
	}
	const struct segment *wait =
		event->error == ETIMEDOUT ? thread_last_wait(thread, call->ts, call->end) : NULL;

	if (wait) {
		futex->waiter = thread;
		futex->segment = (size_t)(wait - thread->segments.items);
		futex->returned_ns = call->end;
		credit_waker(futex, false);
	}
}

bool timeline_is_mutex(const struct timeline *timeline, s32 pid, u64 address)
{
	const struct futex_state *futex = map_get(&timeline->futexes, futex_key(pid, address));

	return futex && futex->is_mutex;
}

const struct timeline_thread *timeline_mutex_owner(const struct timeline *timeline, s32 pid, u64 address)
{
	const struct futex_state *futex = map_get(&timeline->futexes, futex_key(pid, address));
	const struct timeline_thread *owner =
		futex && futex->owner_tid ? timeline_thread(timeline, futex->owner_tid) : NULL;

	/* In another PID namespace the number means another thread. */
	return owner && owner->pid == pid ? owner : NULL;
}
