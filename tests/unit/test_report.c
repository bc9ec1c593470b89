#include "output/report/report_html.h"
#include "output/report/report_tables.h"
#include "output/why/why_text.h"
#include "scene.h"

static u64 next_random(u64 *seed, u64 below)
{
	*seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*seed >> 24) % below;
}

static int ascending(const void *first, const void *second)
{
	return (*(const u64 *)first > *(const u64 *)second) - (*(const u64 *)first < *(const u64 *)second);
}

static void percentiles_are_near_those_of_the_sorted_times(void **state)
{
	struct histogram histogram = { 0 };
	u64 times[1000], seed = 1;

	for (size_t i = 0; i < COUNT_OF(times); i++)
		histogram_add(&histogram, times[i] = next_random(&seed, (u64)1 << next_random(&seed, 40)));
	qsort(times, COUNT_OF(times), sizeof(*times), ascending);
	for (unsigned percent = 1; percent <= 100; percent++) {
		u64 exact = times[percent * 10 - 1];

		assert_in_range(histogram_percentile(&histogram, percent), exact - exact / 64,
				exact + exact / 64);
	}
	histogram_free(&histogram);
}

static void the_tables_have_probe_spans_and_loss(void **state)
{
	struct report *report = report_new(&(struct filter){ 0 });
	struct buffer text = { 0 };
	struct scene scene;

	scene_start(&scene, &report->sink);
	for (u64 ms = 0; ms < 30; ms += 10)
		emit(&scene, &call_type, 1, ms, ms + (ms ? 4 : 9),
		     (struct value[]){ value_text(ms ? "parse" : "load") });
	calls(&scene, &read_type, 1, 30, 32, "/a\033[2Jb");
	scene.flags = EVENT_UNFINISHED;
	calls(&scene, &read_type, 1, 32, 300, "/a\033[2Jb");
	loses(&scene, "syscall", 300, 301);
	loses(&scene, "syscall", 302, 303);
	scene_finish(&scene);
	report_conclude(report, false);
	report_text_add(&text, report, 10, false);
	assert_non_null(strstr(buffer_text(&text),
			       "      1  9.0 ms  9.0 ms  9.0 ms  9.0 ms  9.0 ms  pt:call load\n"
			       "      2  8.0 ms  4.0 ms  4.0 ms  4.0 ms  4.0 ms  pt:call parse\n"));
	assert_non_null(strstr(text.data, "      1  10 B       -        -        -  2.0 ms  /a\\33[2Jb\n"));
	assert_non_null(strstr(text.data, "      14      2  2.0 ms  syscall, as a buffer was full\n"));
	assert_null(strchr(text.data, '\033'));
	buffer_free(&text);
	sink_free(&report->sink);
}

static void add_random_event(struct scene *scene, u64 *seed, u64 ms)
{
	s32 one = (s32)next_random(seed, 7) - 1, other = (s32)next_random(seed, 7) - 1;
	u64 from_ms = ms - next_random(seed, MIN(ms, 20) + 1);

	scene->flags = next_random(seed, 10) ? 0 : EVENT_UNFINISHED;
	scene->function = next_random(seed, 2) ? NULL : "<blink>";
	switch (next_random(seed, 24)) {
	case 0:
		forks(scene, ms, one, other);
		break;
	case 1:
		exits(scene, ms, one, other);
		break;
	case 2:
		loses(scene, "sched", from_ms, ms);
		break;
	case 3:
		INSTANT(scene, exec_type, one, ms, value_int(other));
		break;
	case 4:
		emit(scene, &sample_type, one, from_ms, from_ms, NULL);
		break;
	case 5:
		emit(scene, &wait_type, one, from_ms, ms,
		     (struct value[]){ value_int(other), value_int(other), value_text("t") });
		break;
	case 6:
		INSTANT(scene, exit_group_type, one, ms, value_int(0));
		break;
	case 7 ... 9:
		calls(scene, other % 2 ? &read_type : &fsync_type, one, from_ms, ms, "<blink>");
		break;
	case 10 ... 16:
		switches(scene, ms, one, "RSSSDT"[next_random(seed, 6)], other);
		break;
	default:
		resumes(scene, ms, one, other, next_random(seed, 3) ? BY_TASK : (int)next_random(seed, 5));
	}
}

/* Events that no kernel would make must still end the walk, and the parts must still add up. */
static void nonsense_adds_up_too(void **state)
{
	for (u64 round = 0; round < 1500; round++) {
		struct report *report = report_new(&(struct filter){ 0 });
		struct page_events *events = page_events_new(report, round % 2 ? 16 : PAGE_SPANS_MAX);
		struct buffer text = { 0 };
		struct scene scene;
		u64 seed = round, total_ns = 0;

		scene_start(&scene, &events->sink);
		for (u64 ms = 0; ms < round % 150; ms += next_random(&seed, 3))
			add_random_event(&scene, &seed, ms);
		scene_finish(&scene);
		report_conclude(report, round % 3 == 0);
		for (size_t i = 0; i < report->why->subjects.count; i++) {
			const struct explanation *explanation = &report->why->subjects.items[i].explanation;

			for (size_t at = 0; at < explanation->causes.count; at++)
				total_ns += explanation->causes.items[at].ns;
			assert_int_equal(total_ns, explanation->to_ns - explanation->from_ns);
		}
		report_text_add(&text, report, 3, true);
		why_json_add(&text, report->why);
		text.size = 0;
		report_html_add(&text, events, &(struct page_request){ .file = "<blink>", .rows = 3 });
		assert_null(strstr(buffer_text(&text), "<blink"));
		buffer_free(&text);
		sink_free(&events->sink);
		sink_free(&report->sink);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(percentiles_are_near_those_of_the_sorted_times),
		cmocka_unit_test(the_tables_have_probe_spans_and_loss),
		cmocka_unit_test(nonsense_adds_up_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
