#include "probe/pairs.h"

#include <stdlib.h>

#include "bpf/record_event.h"
#include "probe/decode.h"

/* Of one thread. Beyond it the oldest is taken to have no end. */
#define OPEN_MAX 4096

struct open_start {
	const struct probe *probe;
	struct probe_record *record;
	/*
	 * The thread has since started another from no deeper in its stack, so this one may have been given
	 * up.
	 */
	bool is_doubtful;
};

struct open_starts {
	ARRAY(struct open_start) list; /* the oldest first */
	s32 pid, tid;
};

static const struct probe *probe_of(const struct spans *spans, const struct probe_record *record)
{
	return spans->plan->points.items[record->site].probe;
}

/* `end` is NULL for one that is still open. */
static int report_span(struct spans *spans, const struct open_start *start, const struct probe_record *end,
		       u64 time_ns, struct error *err)
{
	const struct probe *first = start->probe, *last = end ? probe_of(spans, end) : NULL;
	const struct probe_pair *pair = first->pair;
	const struct event_type *type =
		pair->spans[first->type_index * pair->ends.count + (last ? last->type_index : 0)];
	struct value args[2 * PROBE_FIELDS_MAX] = { 0 };
	struct event event;

	if (!type)
		return 0;
	event_from_head(&event, type, &start->record->head, args);
	probe_decode(first, start->record, false, args);
	if (last)
		probe_decode(last, end, false, args + first->column_count);
	else
		event.flags = EVENT_UNFINISHED;
	event.stack_id = start->record->stack_id;
	event.dur = time_ns - event.ts;
	return spans->emit(spans->owner, &event, err);
}

/* How long it lasted is not known, so it is an instant. */
static int report_unended(struct spans *spans, const struct open_start *start, enum left left,
			  struct error *err)
{
	const struct probe_pair *pair = start->probe->pair;
	const struct event_type *type = pair->unended[start->probe->type_index];
	struct value args[2 * PROBE_FIELDS_MAX] = { 0 };
	struct event event;

	if (!pair->spans[start->probe->type_index * pair->ends.count])
		return 0;
	event_from_head(&event, type, &start->record->head, args);
	probe_decode(start->probe, start->record, false, args);
	args[type->field_count - 1] = value_uint(left);
	event.stack_id = start->record->stack_id;
	return spans->emit(spans->owner, &event, err);
}

static void remove_start(struct open_starts *open, size_t at)
{
	struct open_start *start = &open->list.items[at];

	free(start->record);
	memmove(start, start + 1, (--open->list.count - at) * sizeof(*start));
}

static int give_up(struct spans *spans, struct open_starts *open, size_t at, enum left left,
		   struct error *err)
{
	int failed = report_unended(spans, &open->list.items[at], left, err);

	remove_start(open, at);
	return failed;
}

static int give_up_all(struct spans *spans, struct open_starts *open, enum left left, struct error *err)
{
	while (open->list.count)
		if (give_up(spans, open, 0, left, err))
			return -1;
	return 0;
}

static void free_starts(void *pointer)
{
	struct open_starts *open = pointer;

	if (!open)
		return;
	while (open->list.count)
		remove_start(open, open->list.count - 1);
	free(open->list.items);
	free(open);
}

/* One more than the index of the pair's latest start, or 0. */
static size_t latest_of(const struct open_starts *open, const struct probe_pair *pair)
{
	size_t count = open->list.count;

	while (count && open->list.items[count - 1].probe->pair != pair)
		count--;
	return count;
}

static int take_start(struct spans *spans, struct open_starts *open, const struct probe_record *record,
		      size_t size, struct error *err)
{
	const struct probe *probe = probe_of(spans, record);
	size_t latest = latest_of(open, probe->pair);

	if (latest && open->list.items[latest - 1].record->sp <= record->sp) {
		open->list.items[latest - 1].is_doubtful = true;
		/* Markers and calls may nest within one frame, but a line does not. */
		if (probe->is_line && give_up(spans, open, latest - 1, LEFT_NO_END, err))
			return -1;
	}
	if (open->list.count == OPEN_MAX && give_up(spans, open, 0, LEFT_NO_END, err))
		return -1;
	array_push(&open->list,
		   (struct open_start){ .probe = probe,
					.record = memcpy(memory_resize(NULL, size, 1), record, size) });
	return 0;
}

/* An end with no start belongs to one from before the trace. */
static int take_end(struct spans *spans, struct open_starts *open, const struct probe_record *record,
		    struct error *err)
{
	size_t latest = latest_of(open, probe_of(spans, record)->pair);

	if (!latest)
		return 0;
	int failed = report_span(spans, &open->list.items[latest - 1], record, record->head.time_ns, err);

	remove_start(open, latest - 1);
	return failed;
}

int pairs_take(struct spans *spans, const struct probe_record *record, size_t size, struct error *err)
{
	const struct probe *probe = probe_of(spans, record);
	u64 key = hash_mix(record->owner, (u32)record->head.pid);
	struct open_starts *open = map_get(&spans->starts, key);

	if (!open) {
		map_put(&spans->starts, key, open = NEW(struct open_starts));
		open->pid = record->head.pid;
		open->tid = probe->site.in_go ? 0 : record->head.tid;
	}
	/* After a drop there is no telling which end is whose. */
	bool has_lost = open->list.count && (open->list.items[0].record->drops != record->drops ||
					     (open->tid && open->tid != record->head.tid));

	open->tid = open->tid ? record->head.tid : 0;
	if ((has_lost && give_up_all(spans, open, LEFT_LOST, err)) ||
	    (probe->is_end ? take_end(spans, open, record, err) : take_start(spans, open, record, size, err)))
		return -1;
	if (!open->tid && !open->list.count)
		free_starts(map_remove(&spans->starts, key));
	return 0;
}

static enum left reason_for(const struct spans *spans, const struct open_start *start)
{
	return spans->drops[probe_owner_slot(start->record->owner)] == start->record->drops ? LEFT_NO_END
											    : LEFT_LOST;
}

static int end_owner(struct spans *spans, u64 key, struct error *err)
{
	struct open_starts *open = map_remove(&spans->starts, key);
	int failed = open && open->list.count
			     ? give_up_all(spans, open, reason_for(spans, open->list.items), err)
			     : 0;

	free_starts(open);
	return failed;
}

int pairs_take_gone(struct spans *spans, const struct probe_record *record, struct error *err)
{
	int failed = end_owner(spans, hash_mix(record->owner, (u32)record->head.pid), err);
	ARRAY(u64) goroutines = { 0 };
	struct map_slot *slot;

	for (size_t at = 0;
	     record->head.kind == PROBE_PROCESS_GONE && (slot = map_next(&spans->starts, &at));)
		if (((struct open_starts *)slot->value)->pid == record->head.pid)
			array_push(&goroutines, slot->key);
	for (size_t i = 0; i < goroutines.count && !failed; i++)
		failed = end_owner(spans, goroutines.items[i], err);
	free(goroutines.items);
	return failed;
}

static int report_open(struct spans *spans, const struct open_start *start, struct spans_moment moment,
		       struct error *err)
{
	enum left left = reason_for(spans, start);

	if (left == LEFT_NO_END && !start->is_doubtful)
		return report_span(spans, start, NULL, moment.time_ns, err);
	return moment.is_last ? report_unended(spans, start, left, err) : 0;
}

int pairs_report_open(struct spans *spans, struct spans_moment moment, struct error *err)
{
	struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&spans->starts, &at));) {
		const struct open_starts *open = slot->value;

		for (size_t i = open->list.count; i--;)
			if (report_open(spans, &open->list.items[i], moment, err))
				return -1;
	}
	return 0;
}

void pairs_free(struct spans *spans)
{
	map_free(&spans->starts, free_starts);
}
