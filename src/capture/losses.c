#include "capture/losses.h"

#include <stdlib.h>

#include "base/clock.h"
#include "capture/loader.h"

#define PROGRAMS_EVERY_NS (250 * NS_PER_MS)

struct watch {
	const char *source;
	struct loss *counter;
	const struct bpf_program *program;
	u64 misses;
};

struct losses {
	ARRAY(struct watch) watches;
	struct feed *feed;
	emit_fn *emit;
	void *owner;
	u64 programs_asked_ns;
};

struct loss_record {
	const char *source;
	u64 count, first_ns, last_ns;
};

static int take_loss(void *owner, const void *record, size_t size, struct error *err)
{
	const struct loss_record *loss = record;
	struct losses *losses = owner;
	struct value args[] = {
		[LOST_SOURCE] = value_text(loss->source),
		[LOST_COUNT] = loss->count == LOST_UNCOUNTED ? value_unreadable(0) : value_uint(loss->count),
	};
	struct event event = { &lost_event_type, loss->first_ns, loss->last_ns - loss->first_ns,
			       ID_UNKNOWN,	 ID_UNKNOWN,	 ID_UNKNOWN,
			       EVENT_NO_TASK,	 .args = args };

	return losses->emit(losses->owner, &event, err);
}

struct losses *losses_new(struct merge *merge, emit_fn *emit, void *owner)
{
	struct losses *losses = NEW(struct losses);

	*losses = (struct losses){
		.feed = merge_add_feed(merge, take_loss, losses), emit, owner, clock_ns(CLOCK_MONOTONIC)
	};
	return losses;
}

void losses_free(struct losses *losses)
{
	if (losses)
		free(losses->watches.items);
	free(losses);
}

void losses_watch(struct losses *losses, const char *source, struct loss *counter)
{
	array_push(&losses->watches, (struct watch){ source, counter });
}

void losses_watch_program(struct losses *losses, const char *source, const struct bpf_program *program)
{
	array_push(&losses->watches, (struct watch){ source, .program = program });
}

void losses_add(struct losses *losses, const char *source, u64 count, u64 first_ns, u64 last_ns)
{
	struct loss_record loss = { source, count, MIN(first_ns, last_ns), last_ns };

	feed_push(losses->feed, last_ns, &loss, sizeof(loss));
}

static void poll_counter(struct losses *losses, const struct watch *watch)
{
	struct loss *counter = watch->counter;
	u64 count = __atomic_load_n(&counter->count, __ATOMIC_ACQUIRE);

	if (count == counter->reported)
		return;
	u64 last_ns = counter->last_ns;

	losses_add(losses, watch->source, count - counter->reported, counter->first_ns, last_ns);
	/* For a loss that slips in before `reported` is stored, and so does not mark its own start. */
	counter->first_ns = last_ns;
	__atomic_store_n(&counter->reported, count, __ATOMIC_RELEASE);
}

void losses_poll(struct losses *losses, u64 now_ns, bool last)
{
	bool ask_programs = last || now_ns - losses->programs_asked_ns >= PROGRAMS_EVERY_NS;

	for (size_t i = 0; i < losses->watches.count; i++) {
		struct watch *watch = &losses->watches.items[i];

		if (watch->counter)
			poll_counter(losses, watch);
		u64 misses = watch->program && ask_programs ? loader_misses(watch->program) : 0;

		if (misses > watch->misses) {
			losses_add(losses, watch->source, misses - watch->misses, losses->programs_asked_ns,
				   now_ns);
			watch->misses = misses;
		}
	}
	if (ask_programs)
		losses->programs_asked_ns = now_ns;
}
