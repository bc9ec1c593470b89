#include "capture/losses.h"

#include <stdlib.h>

#include "base/clock.h"
#include "bpf/loader.h"

#define PROGRAMS_EVERY_NS (250 * NS_PER_MS)

struct watch {
	const char *source;
	struct loss *counter;
	count_fn *count_skips;
	void *context;
	u64 misses;
};

struct losses {
	ARRAY(struct watch) watches;
	struct feed *feed;
	emit_fn *emit;
	void *owner;
	u64 programs_asked_ns;
};

static int take_loss(void *owner, const void *record, size_t size, struct error *err)
{
	struct losses *losses = owner;
	struct value args[LOST_FIELD_COUNT];
	struct event event = loss_event(record, args);

	return losses->emit(losses->owner, &event, err);
}

struct losses *losses_new(struct merge *merge, emit_fn *emit, void *owner)
{
	struct losses *losses = NEW(struct losses);

	*losses = (struct losses){
		.feed = merge_add_feed(merge, take_loss, losses),
		.emit = emit,
		.owner = owner,
		.programs_asked_ns = clock_ns(CLOCK_MONOTONIC),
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
	array_push(&losses->watches, (struct watch){ .source = source, .counter = counter });
}

void losses_watch_skips(struct losses *losses, const char *source, count_fn *count, void *context)
{
	array_push(&losses->watches,
		   (struct watch){ .source = source, .count_skips = count, .context = context });
}

static u64 count_program_skips(void *program)
{
	return loader_misses(program);
}

void losses_watch_program(struct losses *losses, const char *source, const struct bpf_program *program)
{
	losses_watch_skips(losses, source, count_program_skips, (void *)program);
}

void losses_add(struct losses *losses, struct lost lost)
{
	feed_push(losses->feed, lost.last_ns, &lost, sizeof(lost));
}

static void poll_drops(struct losses *losses, const struct watch *watch, enum drop_reason reason)
{
	static const enum loss_cause causes[DROP_REASON_COUNT] = {
		[DROP_RING_FULL] = LOSS_BUFFER_FULL,
		[DROP_TABLE_FULL] = LOSS_TABLE_FULL,
		[DROP_UNREADABLE] = LOSS_UNREADABLE,
		[DROP_SKIPPED] = LOSS_PROGRAM_SKIPPED,
	};
	struct drop_count *drops = &watch->counter->by_reason[reason];
	u64 count = __atomic_load_n(&drops->count, __ATOMIC_ACQUIRE);

	if (count == drops->reported)
		return;
	u64 last_ns = drops->last_ns;

	losses_add(losses, (struct lost){
				   .source = watch->source,
				   .cause = causes[reason],
				   .count = count - drops->reported,
				   .first_ns = drops->first_ns,
				   .last_ns = last_ns,
			   });
	/* For a loss that slips in before `reported` is stored, and so does not mark its own start. */
	drops->first_ns = last_ns;
	__atomic_store_n(&drops->reported, count, __ATOMIC_RELEASE);
}

void losses_poll(struct losses *losses, u64 now_ns, bool last)
{
	bool ask_programs = last || now_ns - losses->programs_asked_ns >= PROGRAMS_EVERY_NS;

	for (size_t i = 0; i < losses->watches.count; i++) {
		struct watch *watch = &losses->watches.items[i];

		for (enum drop_reason reason = 0; watch->counter && reason < DROP_REASON_COUNT; reason++)
			poll_drops(losses, watch, reason);
		u64 misses = watch->count_skips && ask_programs ? watch->count_skips(watch->context) : 0;

		if (misses > watch->misses) {
			losses_add(losses, (struct lost){
						   .source = watch->source,
						   .cause = LOSS_PROGRAM_SKIPPED,
						   .count = misses - watch->misses,
						   .first_ns = losses->programs_asked_ns,
						   .last_ns = now_ns,
					   });
			watch->misses = misses;
		}
	}
	if (ask_programs)
		losses->programs_asked_ns = now_ns;
}
