#include "output/report/span_log.h"

#include "base/sort.h"
#include "model/event.h"
#include "output/report/longest.h"

#define SUMMARY_SHARE 8 /* there may be one for so many spans of the limit */
#define STRETCH_BITS_MIN 16
#define STRETCHES_MIN 64 /* sooner than have fewer, summaries lose their objects */
#define TEXTS_SZ_MAX ((size_t)256 << 20)

static void merge_summary(struct span_log *log, struct logged_span summary)
{
	if (log->objects_dropped && !summary.stack)
		summary.object = summary.target = 0;
	const u32 identity[] = { summary.thread, summary.name,	 summary.stack,
				 summary.error,	 summary.object, summary.target };
	u64 key = hash_bytes(summary.ts >> log->stretch_bits, identity, sizeof(identity));
	u64 number = map_get_number(&log->summary_by_key, key);

	if (!number) {
		array_push(&log->summaries, summary);
		map_put_number(&log->summary_by_key, key, log->summaries.count);
		return;
	}
	struct logged_span *sum = &log->summaries.items[number - 1];
	u64 end_ns = MAX(sum->ts + sum->dur, summary.ts + summary.dur);

	sum->ts = MIN(sum->ts, summary.ts);
	sum->dur = end_ns - sum->ts;
	sum->bytes += summary.bytes;
	sum->count += summary.count;
	sum->total_ns += summary.total_ns;
}

/* With more threads and stacks than the limit allows for, it is the limit that gives way. */
static void coarsen_summaries(struct span_log *log)
{
	while (log->summaries.count > log->limit / SUMMARY_SHARE) {
		u64 stretches = (log->last_ns - log->first_ns) >> log->stretch_bits;
		__typeof__(log->summaries) old = log->summaries;

		if (stretches <= STRETCHES_MIN && !log->objects_dropped)
			log->objects_dropped = true;
		else if (log->last_ns >> log->stretch_bits)
			log->stretch_bits++;
		else
			return;
		log->summaries = (__typeof__(log->summaries)){ 0 };
		map_clear(&log->summary_by_key);
		for (size_t i = 0; i < old.count; i++)
			merge_summary(log, old.items[i]);
		free(old.items);
	}
}

/* An unfinished span counts as no call, and comes again if it ends. */
static void fold(struct span_log *log, struct logged_span span)
{
	if (span.flags & EVENT_UNFINISHED)
		return;
	span.count = 1;
	span.total_ns = span.dur;
	span.text = span.flags = 0;
	log->folded_count++;
	merge_summary(log, span);
	coarsen_summaries(log);
}

/* Folds the shorter half, and lets go of its texts. */
static void thin(struct span_log *log)
{
	lengths list = { 0 };
	struct intern old_texts = log->texts;
	size_t kept = 0;

	for (size_t i = 0; i < log->spans.count; i++)
		array_push(&list, log->spans.items[i].dur);
	log->least_ns = longest_bound(list, list.count / 2);
	log->stretch_bits = MAX(log->stretch_bits, STRETCH_BITS_MIN);
	log->texts = (struct intern){ 0 };
	for (size_t i = 0; i < log->spans.count; i++) {
		struct logged_span span = log->spans.items[i];

		if (!span_log_keeps(log, span.dur)) {
			fold(log, span);
			continue;
		}
		if (span.text) {
			const struct interned *text = &old_texts.entries.items[span.text - 1];

			span.text = intern_add(&log->texts, text->bytes, text->size, NULL) + 1;
		}
		log->spans.items[kept++] = span;
	}
	log->spans.count = kept;
	intern_free(&old_texts);
}

void span_log_add(struct span_log *log, struct logged_span span, const struct buffer *text)
{
	log->first_ns = log->last_ns ? MIN(log->first_ns, span.ts) : span.ts;
	log->last_ns = MAX(log->last_ns, span.ts);
	if (!span_log_keeps(log, span.dur)) {
		fold(log, span);
		return;
	}
	if (text)
		span.text = intern_add(&log->texts, text->data, text->size, NULL) + 1;
	array_push(&log->spans, span);
	if (log->spans.count > log->limit || log->texts.arena.total_sz > TEXTS_SZ_MAX)
		thin(log);
}

/* Of two that start together the longer comes first, as a caller does. */
static int by_thread_and_time(const void *first, const void *second)
{
	const struct logged_span *a = first, *b = second;
	int order = ascending(a->thread, b->thread) ?: ascending(a->ts, b->ts) ?: descending(a->dur, b->dur);

	return order ?: ascending(a->flags & EVENT_UNFINISHED, b->flags & EVENT_UNFINISHED);
}

static bool is_superseded(const struct span_log *log, size_t kept, const struct logged_span *span)
{
	for (size_t at = kept; (span->flags & EVENT_UNFINISHED) && at--;) {
		const struct logged_span *longer = &log->spans.items[at];

		if (longer->thread != span->thread || longer->ts != span->ts)
			break;
		if (longer->name == span->name && !longer->count)
			return true;
	}
	return false;
}

void span_log_finish(struct span_log *log)
{
	size_t kept = 0;

	for (size_t i = 0; i < log->summaries.count; i++)
		array_push(&log->spans, log->summaries.items[i]);
	log->summaries.count = 0;
	array_sort(&log->spans, by_thread_and_time);
	for (size_t i = 0; i < log->spans.count; i++)
		if (!is_superseded(log, kept, &log->spans.items[i]))
			log->spans.items[kept++] = log->spans.items[i];
	log->spans.count = kept;
}

void span_log_halve(struct span_log *log)
{
	size_t kept = 0;

	map_clear(&log->summary_by_key);
	for (size_t i = 0; i < log->spans.count; i++) {
		if (log->spans.items[i].count)
			merge_summary(log, log->spans.items[i]);
		else
			log->spans.items[kept++] = log->spans.items[i];
	}
	log->spans.count = kept;
	log->limit /= 2;
	if (kept)
		thin(log);
	span_log_finish(log);
}

void span_log_free(struct span_log *log)
{
	free(log->spans.items);
	free(log->summaries.items);
	intern_free(&log->texts);
	map_free(&log->summary_by_key, NULL);
}
