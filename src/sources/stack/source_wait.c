/* The group wait. */
#include <stdlib.h>

#include "base/clock.h"
#include "sources/sched/records.h"
#include "sources/stack/stacker.h"

#include "stack.skel.h"

#define BLOCKED_NS (200 * NS_PER_MS)
#define SEARCH_EVERY_NS (50 * NS_PER_MS)

static const struct name states[] = {
	NAME_OF("S", STATE_SLEEPING), NAME_OF("D", STATE_UNINTERRUPTIBLE), NAME_OF("T", STATE_STOPPED),
	NAME_OF("t", STATE_TRACED),   NAME_OF("P", STATE_PARKED),	   NAME_OF("I", STATE_IDLE),
	NAME_OF("R", STATE_RUNNABLE),
};
static const struct names state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(states) };
static const struct field wait_fields[] = {
	{ "state", FIELD_NAMES, .names = &state_names }, { "waker_pid", FIELD_INT, FIELD_AT_END },
	{ "waker_tid", FIELD_INT, FIELD_AT_END },	 { "waker_comm", FIELD_STRING, FIELD_AT_END },
	{ "in_interrupt", FIELD_BOOL, FIELD_AT_END },
};
static const struct event_type wait_type = { WAIT_EVENT, SHAPE_SPAN, EVENT_FIELDS(wait_fields) };

struct waits {
	struct source source;
	struct stacker *stacker;
	bool started;
	u64 next_search_ns;
};

static const struct stack *stack_of(struct stacker *stacker, const struct stack_record *record,
				    const struct event *event)
{
	if (!(record->head.flags & (WAIT_USER_CAME_EARLIER | WAIT_USER_LOST)))
		return stacker_unwind(stacker, record);
	bool whole = stacker_add_kernel(stacker, record);
	const struct kept_stack *kept = kept_take(&stacker->kept, event, STACK_OF_WAIT, UINT64_MAX);

	if (!kept || kept->time_ns < event->ts)
		return stacks_finish(stacker->stacks, true);
	for (u32 i = 0; i < kept->stack.depth; i++)
		stacks_add_frame(stacker->stacks, kept->stack.frames[i]);
	return stacks_finish(stacker->stacks, !whole || kept->stack.cut);
}

static int take_wait(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct blocked_record *record = bytes;
	const struct wait_facts *facts = &record->facts;
	const struct record_head *head = &record->deep.stack.head;
	struct value args[COUNT_OF(wait_fields)] = { value_uint(facts->state) };
	struct event event = event_from_head(&wait_type, head, args);
	struct stacker *stacker = owner;

	event.ts = facts->blocked_ns;
	event.dur = (facts->ended_ns ? facts->ended_ns : head->time_ns) - event.ts;
	event.cpu = facts->cpu;
	event.flags = (head->flags & WAIT_UNFINISHED ? EVENT_UNFINISHED : 0) |
		      (head->flags & WAIT_BEGAN_EARLIER ? EVENT_BEGAN_EARLIER : 0);
	if (facts->has_waker) {
		args[1] = value_id(facts->waker_pid);
		args[2] = value_id(facts->waker_tid);
		args[3] = value_comm(facts->waker_comm);
		args[4] = value_uint(facts->in_interrupt);
	} else if (!(event.flags & EVENT_UNFINISHED)) {
		for (size_t i = 1; i < COUNT_OF(args); i++)
			args[i] = value_unreadable(0);
	}
	event.stack = stack_of(stacker, &record->deep.stack, &event);
	return capture_emit(stacker->capture, &event, err);
}

static int waits_start(struct source *source, struct error *err)
{
	struct waits *self = (struct waits *)source;
	struct stacker *stacker = self->stacker;
	struct stack_bpf *bpf = stacker->bpf;
	/* Each comes before the one that counts on it. */
	const struct bpf_program *programs[] = { bpf->progs.wait_forget, bpf->progs.wait_return,
						 bpf->progs.wait_waking, bpf->progs.wait_switch };

	for (size_t i = 0; i < COUNT_OF(programs); i++)
		if (stacker_attach(stacker, programs[i], "waits", err))
			return -1;
	self->started = true;
	return stacker_find_blocked(stacker, BLOCKED_AT_START, clock_ns(CLOCK_MONOTONIC), err);
}

static int waits_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct waits *self = (struct waits *)source;
	const struct capture *capture = self->stacker->capture;

	if (!capture->live || capture->stopped_ns || now_ns < self->next_search_ns)
		return 0;
	int failed = stacker_find_blocked(self->stacker, BLOCKED_FOR_LONG,
					  now_ns - MIN(now_ns, MAX(BLOCKED_NS, self->stacker->least_wait_ns)),
					  err);

	/* A search visits every task of the machine. Where those are many, it gets a twentieth of the time.
	 */
	self->next_search_ns = now_ns + MAX(SEARCH_EVERY_NS, 20 * (clock_ns(CLOCK_MONOTONIC) - now_ns));
	return failed;
}

static int waits_dump(struct source *source, struct error *err)
{
	struct stacker *stacker = ((struct waits *)source)->stacker;
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	return stacker_find_blocked(stacker, BLOCKED_NOW, now_ns - MIN(now_ns, stacker->least_wait_ns), err);
}

static void waits_stop(struct source *source)
{
	struct waits *self = (struct waits *)source;
	struct error err;

	if (self->started && waits_dump(source, &err))
		capture_note(self->stacker->capture, "waits that were under way at the end are missing: %s",
			     err.text);
}

static void waits_free(struct source *source)
{
	free(source);
}

static int waits_open(struct capture *capture, struct source **source, struct error *err)
{
	struct stacker *stacker = capture->stacker;

	if (!selection_wants(capture->selection, WAIT_EVENT))
		return 0;
	struct waits *self = NEW(struct waits);

	*self = (struct waits){ { waits_start, waits_poll, .stop = waits_stop, waits_free, waits_dump },
				stacker };
	*source = &self->source;
	stacker->takers[STACK_WAIT].take = take_wait;
	stacker->takers[STACK_WAIT].owner = stacker;
	losses_watch(capture->losses, "wait", &stacker->bpf->bss->lost_waits);
	return 0;
}

static int waits_list(const struct options *options, const char *selector, type_fn *found, void *context,
		      struct error *err)
{
	found(context, &wait_type);
	return 0;
}

const struct source_type wait_source = { STAGE_EVENTS, .open = waits_open, waits_list, "wait" };
