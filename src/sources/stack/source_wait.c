/* The group wait. */
#include <stdlib.h>

#include "base/clock.h"
#include "sources/stack/collector.h"
#include "sources/stack/decoder.h"

#include "stack.skel.h"

#define SEARCH_EVERY_NS (50 * NS_PER_MS)

struct waits {
	struct source source;
	struct capture *capture;
	bool started;
	u64 next_search_ns;
};

static int take_wait(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct blocked_record *record = bytes;
	const struct wait_info *info = &record->info;
	const struct record_head *head = &record->full.stack.head;
	struct value args[WAIT_BLOCKED_FIELD_COUNT] = { [WAIT_BLOCKED_STATE] = value_uint(info->state) };
	struct event event;
	struct capture *capture = owner;

	event_from_head(&event, &wait_blocked_type, head, args);
	event.ts = info->blocked_ns;
	event.dur = (info->ended_ns ? info->ended_ns : head->time_ns) - event.ts;
	event.cpu = info->cpu;
	event.flags = (head->flags & WAIT_UNFINISHED ? EVENT_UNFINISHED : 0) |
		      (head->flags & WAIT_BEGAN_EARLIER ? EVENT_BEGAN_EARLIER : 0);
	if (info->has_waker) {
		args[WAIT_BLOCKED_WAKER_PID] = value_id(info->waker_pid);
		args[WAIT_BLOCKED_WAKER_TID] = value_id(info->waker_tid);
		args[WAIT_BLOCKED_WAKER_COMM] = value_comm(info->waker_comm);
		args[WAIT_BLOCKED_IN_INTERRUPT] = value_uint(info->in_interrupt);
	} else if (!(event.flags & EVENT_UNFINISHED)) {
		for (size_t i = WAIT_BLOCKED_WAKER_PID; i < COUNT_OF(args); i++)
			args[i] = value_unreadable(0);
	}
	event.stack = stack_decoder_unwind_wait(capture->stack_decoder, &record->full.stack, &event);
	return capture_emit(capture, &event, err);
}

static int take_preview(void *owner, const void *record, size_t size, struct error *err)
{
	stack_decoder_unwind(((struct capture *)owner)->stack_decoder, record);
	return 0;
}

static int waits_start(struct source *source, struct error *err)
{
	struct waits *self = (struct waits *)source;
	struct stack_collector *collector = self->capture->stack_collector;
	struct stack_bpf *bpf = stack_collector_bpf(collector);
	/* Each comes before the one that counts on it. */
	const struct bpf_program *programs[] = { bpf->progs.wait_forget, bpf->progs.wait_return,
						 bpf->progs.wait_waking, bpf->progs.wait_switch };

	for (size_t i = 0; i < COUNT_OF(programs); i++)
		if (stack_collector_attach(collector, programs[i], "waits", err))
			return -1;
	self->started = true;
	return stack_collector_find_blocked(collector, BLOCKED_AT_START, clock_ns(CLOCK_MONOTONIC), err);
}

static int waits_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct waits *self = (struct waits *)source;
	const struct capture *capture = self->capture;

	if (!capture->config->live || capture->stopped_ns || now_ns < self->next_search_ns)
		return 0;
	int failed = stack_collector_find_blocked(
		capture->stack_collector, BLOCKED_FOR_LONG,
		now_ns - MIN(now_ns, MAX(LIVE_BLOCKED_NS, capture->config->min_wait_ns)), err);

	/*
	 * A search visits every task of the machine. Where those are many, it gets a twentieth of the time.
	 */
	self->next_search_ns = now_ns + MAX(SEARCH_EVERY_NS, 20 * (clock_ns(CLOCK_MONOTONIC) - now_ns));
	return failed;
}

static int waits_dump(struct source *source, struct error *err)
{
	const struct capture *capture = ((struct waits *)source)->capture;
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	return stack_collector_find_blocked(capture->stack_collector, BLOCKED_NOW,
					    now_ns - MIN(now_ns, capture->config->min_wait_ns), err);
}

static void waits_stop(struct source *source)
{
	struct waits *self = (struct waits *)source;
	struct error err;

	if (self->started && waits_dump(source, &err))
		note_add(self->capture->notes, "waits that were under way at the end are missing: %s",
			 err.text);
}

static void waits_free(struct source *source)
{
	free(source);
}

static int waits_open(struct capture *capture, struct source **source, struct error *err)
{
	if (!selection_wants(capture->config->selection, wait_blocked_type.name))
		return 0;
	struct waits *self = NEW(struct waits);

	*self = (struct waits){ .source = { .start = waits_start,
					    .poll = waits_poll,
					    .stop = waits_stop,
					    .free = waits_free,
					    .dump = waits_dump, },
				.capture = capture, };
	*source = &self->source;
	stack_collector_subscribe(capture->stack_collector, STACK_WAIT, take_wait, capture);
	stack_collector_subscribe(capture->stack_collector, STACK_PREVIEW, take_preview, capture);
	losses_watch(capture->losses, "wait",
		     &stack_collector_bpf(capture->stack_collector)->bss->lost_waits);
	return 0;
}

static int waits_list(const struct target_request *target, const char *selector, type_fn *found,
		      void *context, struct error *err)
{
	found(context, &wait_blocked_type);
	return 0;
}

const struct source_type wait_source = {
	.stage = STAGE_EVENTS,
	.open = waits_open,
	.list = waits_list,
	.trials = "wait",
};
