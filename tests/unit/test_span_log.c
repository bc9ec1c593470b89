#include "output/report/page_arguments.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define EVENT_COUNT 50000
#define THREADS 3
#define LIMIT 4000

struct sums {
	u64 count[THREADS], ns[THREADS], bytes[THREADS];
};

/* Each event has an object and a text of its own, and its text tells its start. */
static struct logged_span event_at(u64 index, struct buffer *text)
{
	u64 random = hash_mix(0, index);

	text->size = 0;
	buffer_printf(text, "%llu %llx", (unsigned long long)index * 1000, (unsigned long long)random);
	return (struct logged_span){ .ts = index * 1000,
				     .dur = random % 100000,
				     .thread = index % THREADS,
				     .bytes = index,
				     .object = (u32)index + 1 };
}

static void add_to(struct sums *sums, const struct logged_span *span)
{
	sums->count[span->thread] += span->count ? span->count : 1;
	sums->ns[span->thread] += span->count ? span->total_ns : span->dur;
	sums->bytes[span->thread] += span->bytes;
}

static void fill(struct span_log *log)
{
	struct buffer text = { 0 };

	for (u64 i = 0; i < EVENT_COUNT; i++)
		span_log_add(log, event_at(i, &text), &text);
	span_log_finish(log);
	buffer_free(&text);
}

static void check(const struct span_log *log)
{
	struct sums wanted = { 0 }, found = { 0 };
	struct buffer text = { 0 };
	size_t long_count = 0, kept_count = 0;

	for (u64 i = 0; i < EVENT_COUNT; i++) {
		struct logged_span span = event_at(i, &text);

		add_to(&wanted, &span);
		long_count += span.dur >= log->least_ns;
	}
	for (size_t i = 0; i < log->spans.count; i++) {
		const struct logged_span *span = &log->spans.items[i];

		add_to(&found, span);
		if (span->count)
			continue;
		kept_count++;
		assert_int_equal(event_at(span->ts / 1000, &text).dur, span->dur);
		assert_string_equal(log->texts.entries.items[span->text - 1].bytes, buffer_text(&text));
	}
	assert_memory_equal(&found, &wanted, sizeof(found));
	assert_int_equal(kept_count, long_count);
	assert_int_equal(log->folded_count, EVENT_COUNT - kept_count);
	assert_in_range(kept_count, log->limit / 2, log->limit);
	assert_in_range(log->spans.count - kept_count, THREADS, log->limit / 8);
	buffer_free(&text);
}

static void the_longest_stay_and_the_sums_hold(void **state)
{
	struct span_log log = { .limit = LIMIT };

	fill(&log);
	check(&log);
	assert_true(log.objects_dropped);
	span_log_halve(&log);
	check(&log);
	span_log_free(&log);
}

static void arguments_keep_to_their_room(void **state)
{
	struct span_log log = { .limit = EVENT_COUNT };
	struct buffer all = { 0 }, some = { 0 };

	fill(&log);
	page_add_arguments(&all, &log, SIZE_MAX);
	page_add_arguments(&some, &log, all.size / 4);
	assert_non_null(strstr(buffer_text(&all), "\"least\":0,"));
	const char *end = strstr(buffer_text(&some), "\"least\":");

	assert_in_range(end - some.data, all.size / 8, all.size / 4);
	assert_null(strstr(end, "\"least\":0,"));
	buffer_free(&all);
	buffer_free(&some);
	span_log_free(&log);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_longest_stay_and_the_sums_hold),
		cmocka_unit_test(arguments_keep_to_their_room),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
