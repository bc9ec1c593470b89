#include "output/report/page_states.h"

#include "output/json_writer.h"

#define LEAST_NS_MIN 1024

/* A state's code is its enum thread_state, with these. */
enum {
	CODE_MIXED = 4,
	CODE_UNINTERRUPTIBLE = 8,
	CODE_STOPPED = 16,
	CODE_PREEMPTED = 32,
	CODE_UNFINISHED = 64,
	CODE_CAUSE_SHIFT = 7, /* enum wake_cause */
};

struct state_columns {
	struct buffer counts, starts, lengths, codes, others, mixes;
};

/* Those of a thread's states that the report covers. */
struct state_range {
	const struct timeline_thread *thread;
	size_t first, end;
};

static struct state_range range_of(const struct report *report, const struct timeline_thread *thread)
{
	const struct segment *items = thread->segments.items;
	struct state_range range = { .thread = thread };

	range.end = report_covers_thread(report, thread) ? thread->segments.count : 0;
	while (range.first < range.end && segment_end(thread, &items[range.first]) <= report->from_ns)
		range.first++;
	while (range.end > range.first && items[range.end - 1].ts >= report->to_ns)
		range.end--;
	return range;
}

static u64 length_of(const struct timeline_thread *thread, size_t at)
{
	return segment_end(thread, &thread->segments.items[at]) - thread->segments.items[at].ts;
}

/* The end of the run that starts at `at`: states under `least_ns` each, until they fill that together. */
static size_t run_end(const struct state_range *range, size_t at, u64 least_ns)
{
	const struct timeline_thread *thread = range->thread;
	u64 filled_ns = length_of(thread, at++);

	while (at < range->end && filled_ns < least_ns && length_of(thread, at) < least_ns)
		filled_ns += length_of(thread, at++);
	return at;
}

static u64 find_least(const struct report *report, size_t limit)
{
	const struct timeline *timeline = report->why->timeline;

	for (u64 least_ns = 0;; least_ns = MAX(least_ns * 2, LEAST_NS_MIN)) {
		size_t runs = 0;

		for (size_t i = 0; i < timeline->threads.count; i++) {
			struct state_range range = range_of(report, timeline->threads.items[i]);

			for (size_t at = range.first; at < range.end; at = run_end(&range, at, least_ns))
				runs++;
		}
		if (runs <= limit || least_ns > timeline->end_ns)
			return least_ns;
	}
}

static void add_state(struct state_columns *columns, const struct timeline_thread *thread, size_t at)
{
	const struct segment *segment = &thread->segments.items[at];
	u32 code = segment->state | ((u32)segment->cause << CODE_CAUSE_SHIFT);

	code |= segment->uninterruptible ? CODE_UNINTERRUPTIBLE : 0;
	code |= segment->stopped ? CODE_STOPPED : 0;
	code |= segment->preempted ? CODE_PREEMPTED : 0;
	code |= segment->unfinished ? CODE_UNFINISHED : 0;
	json_number(&columns->lengths, NULL, (s64)length_of(thread, at));
	json_number(&columns->codes, NULL, code);
	json_number(&columns->others, NULL, segment->other ? segment->other->index + 1 : 0);
}

static void add_mix(struct state_columns *columns, const struct timeline_thread *thread, size_t at,
		    size_t end)
{
	u64 state_ns[THREAD_STATE_COUNT] = { 0 }, whole_ns = 0;
	s64 waits = 0, preemptions = 0, delays = 0;

	for (; at < end; at++) {
		const struct segment *segment = &thread->segments.items[at];

		state_ns[segment->state] += length_of(thread, at);
		whole_ns += length_of(thread, at);
		waits += segment->state == THREAD_BLOCKED;
		preemptions += segment->preempted;
		delays += segment->state == THREAD_RUNNABLE;
	}
	json_number(&columns->lengths, NULL, (s64)whole_ns);
	json_number(&columns->codes, NULL, CODE_MIXED);
	json_number(&columns->others, NULL, 0);
	for (size_t state = THREAD_RUNNING; state < THREAD_STATE_COUNT; state++)
		json_number(&columns->mixes, NULL, (s64)state_ns[state]);
	json_number(&columns->mixes, NULL, waits);
	json_number(&columns->mixes, NULL, preemptions);
	json_number(&columns->mixes, NULL, delays);
}

/* Releases `column`. */
static void add_column(struct buffer *out, const char *key, struct buffer *column)
{
	json_open(out, key, '[');
	buffer_add(out, column->data, column->size);
	buffer_add_char(out, ']');
	buffer_free(column);
}

void page_add_states(struct buffer *out, const struct report *report, size_t limit)
{
	const struct timeline *timeline = report->why->timeline;
	struct state_columns columns = { 0 };
	u64 least_ns = find_least(report, limit);

	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];
		struct state_range range = range_of(report, thread);
		s64 count = 0;

		for (size_t at = range.first, end; at < range.end; at = end, count++) {
			end = run_end(&range, at, least_ns);
			if (end == at + 1)
				add_state(&columns, thread, at);
			else
				add_mix(&columns, thread, at, end);
		}
		json_number(&columns.counts, NULL, count);
		json_number(&columns.starts, NULL, count ? (s64)thread->segments.items[range.first].ts : 0);
	}
	json_open(out, NULL, '{');
	json_number(out, "least", (s64)least_ns);
	add_column(out, "counts", &columns.counts);
	add_column(out, "starts", &columns.starts);
	add_column(out, "lengths", &columns.lengths);
	add_column(out, "codes", &columns.codes);
	add_column(out, "others", &columns.others);
	add_column(out, "mixes", &columns.mixes);
	buffer_add_char(out, '}');
}
