#include <errno.h>

#include "output/why/why_phrases.h"
#include "output/why/why_text.h"
#include "scene.h"

static struct scene the_scene, *const scene = &the_scene;
static struct why *why;
static struct buffer text;

static void begin(struct why_request request)
{
	why = why_new(&request);
	scene_start(scene, &why->sink);
	found(scene, 1, 'R');
}

static int tear_down(void **state)
{
	sink_free(&why->sink);
	buffer_free(&text);
	return 0;
}

static void answer(void)
{
	struct error err;

	scene_finish(scene);
	assert_int_equal(why_answer(why, &err), 0);
}

/* Each cause as "KIND MS TID>TID", with a ! if it crosses a loss. */
static void expect_of(const struct subject *subject, const char *causes)
{
	text.size = 0;
	for (size_t i = 0; i < subject->explanation.causes.count; i++) {
		const struct cause *cause = &subject->explanation.causes.items[i];
		const struct link *links[CHAIN_MAX];
		size_t count = cause_chain(cause, links);

		buffer_printf(&text, "%s%s %g ", i ? ", " : "", cause_kind_names[cause->kind],
			      (double)cause->ns / 1e6);
		for (size_t at = 0; at < count; at++)
			buffer_printf(&text, "%d>", links[at]->step.actor->thread->tid);
		buffer_printf(&text, "%d%s", cause->step.actor->thread->tid, cause->crosses_loss ? "!" : "");
	}
	assert_string_equal(buffer_text(&text), causes);
}

static void expect(const char *causes)
{
	answer();
	expect_of(why->subjects.items, causes);
}

static const char *screen(void)
{
	text.size = 0;
	why_text_add(&text, why, &(struct why_style){ .lines = 40 });
	return buffer_text(&text);
}

static void each_kind_of_wait(void **state)
{
	static const int causes[] = { BY_TIMER, BY_BLOCK, BY_NET, BY_IRQ, BY_TASK };
	u64 ms = 0;

	begin((struct why_request){ 0 });
	for (size_t i = 0; i < COUNT_OF(causes); i++) {
		switches(scene, ms, 1, 'S', 0);
		resumes(scene, ms += 90 - 10 * i, 9, 1, causes[i]);
	}
	switches(scene, ms, 1, 'T', 0);
	resumes(scene, ms += 40, 9, 1, BY_TASK);
	switches(scene, ms, 1, 'R', 9);
	switches(scene, ms += 30, 9, 'S', 1);
	switches(scene, ms += 20, 1, 'S', 0);
	switches(scene, ms + 10, 9, 'S', 0);
	expect("timer 90 1, disk 80 1, network 70 1, interrupt 60 1, outside 50 1, stopped 40 1, cpu 30 1, "
	       "running 20 1, unfinished 10 1");
	assert_non_null(strstr(screen(), "t1 (1) waited 50.0 ms, woken by t9 (9)\n"));
	assert_non_null(strstr(screen(), "t1 (1) waited 30.0 ms for a CPU, behind t9 (9)\n"));
}

static void a_sleeper_answers_only_for_the_moment_that_it_held_a_lock(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 1, 1, 2);
	switches(scene, 2, 2, 'S', 0);
	resumes(scene, 498, 0, 2, BY_TIMER);
	switches(scene, 499, 1, 'S', 0);
	resumes(scene, 500, 2, 1, BY_TASK);
	exits(scene, 600, 1, 0);
	expect("running 599 1, running 1 1>2");
}

static void the_slow_child_answers_for_the_time_that_quick_ones_shared(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 2, 1, 2);
	for (s32 child = 3; child < 7; child++) {
		forks(scene, 3 + 100 * (u64)(child - 3), 1, child);
		switches(scene, 3 + 100 * (u64)(child - 3), 1, 'S', 0);
		exits(scene, 2 + 100 * (u64)(child - 2), child, 1);
	}
	switches(scene, 403, 1, 'S', 0);
	exits(scene, 502, 2, 1);
	exits(scene, 503, 1, 0);
	expect("running 500 1>2, running 3 1");
	assert_non_null(strstr(screen(), "t1 (1) was held up 500.0 ms, 99.0 ms of it\n"));
}

static void a_busy_parent_answers_for_its_own_work(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 0, 1, 2);
	switches(scene, 400, 1, 'S', 0);
	exits(scene, 450, 2, 1);
	exits(scene, 450, 1, 0);
	expect("running 400 1, running 50 1>2");
}

static void a_thread_that_exit_group_kills_answers_only_for_its_death(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 0, 1, 3);
	switches(scene, 0, 1, 'S', 0);
	forks(scene, 0, 3, 4);
	switches(scene, 0, 3, 'S', 0);
	resumes(scene, 300, 0, 3, BY_TIMER);
	INSTANT(scene, exit_group_type, 3, 300, value_int(0));
	exits(scene, 301, 3, 0);
	exits(scene, 320, 4, 1);
	exits(scene, 320, 1, 0);
	expect("timer 300 1>3, running 20 1>4");
}

static void a_sleeper_that_dies_last_is_not_blamed(void **state)
{
	why = why_new(&(struct why_request){ 0 });
	scene_start_as(scene, &why->sink, 3);
	found(scene, 3, 'R');
	forks(scene, 0, 3, 4);
	switches(scene, 0, 4, 'S', 0);
	resumes(scene, 290, 0, 4, BY_TIMER);
	switches(scene, 290, 4, 'S', 0);
	INSTANT(scene, exit_group_type, 3, 300, value_int(0));
	resumes(scene, 301, 3, 4, BY_TASK);
	exits(scene, 302, 3, 0);
	calls(scene, &read_type, 4, 290, 302, "/file");
	exits(scene, 340, 4, 0);
	expect("running 301 3, running 38 4, running 1 4");
}

static void a_thread_that_dies_last_keeps_its_place_in_the_chain(void **state)
{
	why = why_new(&(struct why_request){ 0 });
	scene_start_as(scene, &why->sink, 3);
	found(scene, 3, 'R');
	forks(scene, 0, 3, 4);
	switches(scene, 0, 3, 'S', 0);
	switches(scene, 0, 4, 'S', 0);
	resumes(scene, 300, 0, 4, BY_TIMER);
	resumes(scene, 300, 4, 3, BY_TASK);
	INSTANT(scene, exit_group_type, 3, 302, value_int(0));
	exits(scene, 302, 3, 0);
	exits(scene, 340, 4, 0);
	expect("timer 300 3>4, running 38 4, running 2 3");
}

static void the_path_comes_back_from_a_server_to_its_client(void **state)
{
	begin((struct why_request){ 0 });
	found(scene, 2, 'S');
	for (u64 ms = 0; ms < 100; ms += 10) {
		resumes(scene, ms + 3, 1, 2, BY_TASK);
		switches(scene, ms + 3, 1, 'S', 0);
		scene->function = ms < 70 ? "hot" : "warm";
		emit(scene, &sample_type, 2, ms + 5, ms + 5, NULL);
		resumes(scene, ms + 10, 2, 1, BY_TASK);
		switches(scene, ms + 10, 2, 'S', 0);
		calls(scene, &read_type, 1, ms + 3, ms + 10, "socket:[5]");
	}
	exits(scene, 100, 1, 0);
	expect("running 70 1>2, running 30 1");
	assert_non_null(strstr(screen(), "t1 (1) waited 70.0 ms in read(socket:[5]) (10 waits)\n"
					 "    -> t2 (2) ran 70.0 ms, hottest at hot (7 of 10 samples)\n"));
}

static void a_stage_that_keeps_up_is_not_blamed_for_its_work(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 0, 1, 2);
	for (u64 ms = 0; ms < 100; ms += 10) {
		switches(scene, ms + 4, 1, 'S', 0);
		resumes(scene, ms + 10, 2, 1, BY_TASK);
		calls(scene, &read_type, 1, ms + 4, ms + 10, "pipe:[5]");
	}
	switches(scene, 102, 2, 'S', 0);
	exits(scene, 104, 1, 0);
	expect("running 100 1>2, running 4 1");
}

static void a_writer_that_is_born_during_the_wait_leaves_the_rest_to_its_parent(void **state)
{
	begin((struct why_request){ 0 });
	forks(scene, 0, 1, 2);
	switches(scene, 10, 1, 'S', 0);
	forks(scene, 40, 2, 6);
	calls(scene, &read_type, 6, 40, 40, "/file");
	resumes(scene, 100, 6, 1, BY_TASK);
	calls(scene, &read_type, 1, 10, 100, "pipe:[5]");
	exits(scene, 105, 1, 0);
	expect("running 60 1>6, running 30 1>6>2, running 15 1");
}

static void act_at_random(unsigned *seed, u64 ms, u64 *blocked_ms)
{
	s32 tid = 1 + rand_r(seed) % 7, other = 1 + rand_r(seed) % 7;

	switch (rand_r(seed) % 12) {
	case 0:
		forks(scene, ms, tid, other);
		break;
	case 1:
		exits(scene, ms, tid, other);
		break;
	case 2:
		calls(scene, &exit_group_type, tid, ms, ms, "");
		break;
	case 3:
		loses(scene, "sched", ms - 1, ms);
		break;
	case 4:
	case 5:
	case 6:
	case 7:
		switches(scene, blocked_ms[tid] = ms, tid, 'S', 0);
		break;
	default:
		resumes(scene, ms, other, tid, BY_TASK);
		calls(scene, &read_type, tid, blocked_ms[tid], ms, rand_r(seed) % 2 ? "pipe:[5]" : "/file");
	}
}

static void whatever_the_events_the_walk_ends_and_its_parts_add_up(void **state)
{
	for (unsigned round = 0, seed = 1; round < 3000; round++) {
		u64 blocked_ms[8] = { 0 }, total_ns = 0;

		begin((struct why_request){ 0 });
		calls(scene, &read_type, 1, 0, 1, "/file");
		for (u64 ms = 1; ms < 30; ms += (u64)rand_r(&seed) % 2)
			act_at_random(&seed, ms, blocked_ms);
		answer();
		const struct explanation *whole = &why->subjects.items->explanation;

		for (size_t i = 0; i < whole->causes.count; i++) {
			assert_in_range(whole->causes.items[i].ns, 0, MS(30));
			total_ns += whole->causes.items[i].ns;
		}
		assert_int_equal(total_ns, whole->to_ns - whole->from_ns);
		tear_down(state);
	}
}

static void wait_across_a_loss(void)
{
	begin((struct why_request){ 0 });
	forks(scene, 0, 1, 2);
	switches(scene, 10, 1, 'S', 0);
	loses(scene, "sched", 50, 60);
	calls(scene, &read_type, 2, 70, 70, "/file");
	resumes(scene, 100, 2, 1, BY_TASK);
}

static void a_chain_goes_on_across_a_loss_that_one_call_spans(void **state)
{
	wait_across_a_loss();
	calls(scene, &read_type, 1, 10, 100, "socket:[5]");
	exits(scene, 105, 1, 0);
	expect("running 70 1>2!, lost 20 1>2!, running 15 1");
	assert_non_null(strstr(screen(), "running: t2 [crosses lost events]\n"));
}

static void otherwise_the_wait_is_lost(void **state)
{
	wait_across_a_loss();
	exits(scene, 105, 1, 0);
	expect("lost 90 1!, running 15 1");
}

static void a_flush_is_one_cause_whether_it_runs_or_waits(void **state)
{
	begin((struct why_request){ 0 });
	switches(scene, 30, 1, 'D', 0);
	resumes(scene, 90, 9, 1, BY_TASK);
	calls(scene, &fsync_type, 1, 20, 95, "/data/log");
	exits(scene, 100, 1, 0);
	expect("disk 75 1, running 25 1");
	assert_non_null(strstr(screen(), "75.0 ms for the disk in fsync(/data/log), 15.0 ms of it running"));
}

/* Thread 1 blocks for 10 ms, and then gets its CPU from `holder`, who wants more. */
static void waits_for_a_block(u64 ms, u64 delay_ns, s32 holder)
{
	switches(scene, ms, 1, 'D', holder);
	wakes(scene, ms + 10, holder, 1, BY_BLOCK);
	scene->late_ns = delay_ns;
	switches(scene, ms + 10, holder, 'R', 1);
}

static void a_flush_answers_for_its_quick_wake_ups_on_an_idle_cpu(void **state)
{
	begin((struct why_request){ 0 });
	waits_for_a_block(20, MS(1) / 2, 0);
	waits_for_a_block(40, MS(1) / 4, 9);
	waits_for_a_block(60, MS(4), 0);
	calls(scene, &fsync_type, 1, 10, 90, "/data/log");
	exits(scene, 100, 1, 0);
	expect("disk 75.75 1, running 20 1, cpu 4.25 1");
	assert_int_equal(why->subjects.items->explanation.causes.items->step.count, 3);
}

static void waits_alone_give_chains(void **state)
{
	why = why_new(&(struct why_request){ 0 });
	scene_start(scene, &why->sink);
	calls(scene, &read_type, 1, 0, 0, "/file");
	calls(scene, &fsync_type, 2, 0, 80, "/data/log");
	calls(scene, &read_type, 2, 90, 90, "/file");
	scene->function = "read_answer";
	emit(scene, &wait_type, 1, 5, 90, (struct value[]){ value_int(2), value_int(2), value_text("t2") });
	expect("disk 75 1>2, unknown 10 1>2, unknown 5 1");
	assert_non_null(strstr(screen(), "t1 (1) waited 85.0 ms, at read_answer\n"));
	assert_non_null(strstr(screen(), "The recording has no sched events"));
}

static void the_slowest_spans_each_count_once(void **state)
{
	struct selection spans = { 0 };
	struct error err;

	assert_int_equal(selection_add(&spans, "read,pt", &err), 0);
	begin((struct why_request){ .spans = &spans, .slowest = 2 });
	calls(scene, &read_type, 1, 0, 10, "/quick");
	calls(scene, &fsync_type, 1, 10, 900, "/unwanted");
	switches(scene, 901, 1, 'S', 0);
	scene->flags = EVENT_UNFINISHED;
	calls(scene, &read_type, 1, 900, 1100, "/slow");
	resumes(scene, 1200, 0, 1, BY_NET);
	calls(scene, &read_type, 1, 900, 1200, "/slow");
	emit(scene, &call_type, 1, 1200, 1250, (struct value[]){ value_text("parse") });
	expect("network 299 1, running 1 1");
	assert_int_equal(why->subjects.count, 2);
	expect_of(&why->subjects.items[1], "running 50 1");
	assert_string_equal(why->subjects.items[1].detail, "parse");
	selection_free(&spans);
}

static void a_range_cuts_a_wait_at_both_ends(void **state)
{
	struct map tids = { 0 };

	map_put_number(&tids, 2, true);
	begin((struct why_request){ .tids = &tids, .from_ns = MS(20), .to_ns = MS(70) });
	found(scene, 2, 'S');
	switches(scene, 40, 1, 'S', 0);
	resumes(scene, 90, 0, 1, BY_TIMER);
	resumes(scene, 100, 1, 2, BY_TASK);
	expect("timer 30 2>1, running 20 2>1");
	map_free(&tids, NULL);
}

static void a_chain_of_a_thousand_threads_fits_a_screen(void **state)
{
	const s32 last = 1000;
	size_t lines = 0;

	begin((struct why_request){ 0 });
	switches(scene, 0, 1, 'S', 0);
	for (s32 tid = 2; tid <= last; tid++)
		found(scene, tid, tid == last ? 'R' : 'S');
	for (s32 tid = last; tid > 1; tid--)
		resumes(scene, 1000 + 200 * (u64)MIN(last - tid, 20), tid, tid - 1, BY_TASK);
	answer();
	assert_int_equal(why->subjects.items->explanation.causes.items->step.actor->thread->tid, last);
	for (const char *at = screen(); *at; at++)
		lines += *at == '\n';
	assert_in_range(lines, 30, 40);
	assert_non_null(strstr(screen(), "11 more threads, each waiting for the next"));
	assert_non_null(strstr(screen(), "through more threads"));
}

static void calls_futex(s32 tid, int op, u64 from_ms, u64 to_ms)
{
	emit(scene, &futex_type, tid, from_ms, to_ms, (struct value[]){ value_uint(0x1000), value_int(op) });
}

/*
 * Thread 4 sleeps up to 200 ms. Thread 3 waits for it twice, and has timed out at 199 ms for the second time.
 */
static void begin_timed_waits(void)
{
	why = why_new(&(struct why_request){ 0 });
	scene_start_as(scene, &why->sink, 3);
	found(scene, 3, 'R');
	found(scene, 4, 'S');
	switches(scene, 0, 3, 'S', 0);
	resumes(scene, 100, 9, 3, BY_TIMER);
	scene->error = ETIMEDOUT;
	calls_futex(3, FUTEX_WAIT, 0, 100);
	switches(scene, 100, 3, 'S', 0);
	wakes(scene, 199, 9, 3, BY_TIMER);
}

static void expect_one_wait_for_one_sleep(void)
{
	answer();
	const struct cause *cause = why->subjects.items->explanation.causes.items;

	assert_int_equal(cause->kind, CAUSE_TIMER);
	assert_int_equal(cause->step.actor->thread->tid, 4);
	assert_int_equal(cause->step.count, 1);
	assert_int_equal(cause->waiter->step.count, 1);
}

static void a_holder_may_let_go_before_a_timeout_has_returned(void **state)
{
	begin_timed_waits();
	resumes(scene, 200, 9, 4, BY_TIMER);
	calls_futex(4, FUTEX_WAKE, 200, 200);
	switches(scene, 201, 0, 'R', 3);
	scene->error = ETIMEDOUT;
	calls_futex(3, FUTEX_WAIT, 100, 201);
	expect_one_wait_for_one_sleep();
}

static void a_holder_may_let_go_just_after_the_next_wait_has_begun(void **state)
{
	begin_timed_waits();
	switches(scene, 199, 0, 'R', 3);
	scene->error = ETIMEDOUT;
	calls_futex(3, FUTEX_WAIT, 100, 199);
	scene->late_ns = 1;
	switches(scene, 199, 3, 'S', 0);
	resumes(scene, 200, 9, 4, BY_TIMER);
	resumes(scene, 201, 4, 3, BY_TASK);
	calls_futex(4, FUTEX_WAKE, 200, 201);
	calls_futex(3, FUTEX_WAIT, 199, 202);
	expect_one_wait_for_one_sleep();
}

static void a_wait_whose_wake_up_is_missing_keeps_its_stack(void **state)
{
	begin((struct why_request){ 0 });
	switches(scene, 0, 1, 'S', 0);
	scene->function = "nap";
	emit(scene, &wait_type, 1, 0, 100, (struct value[]){ value_int(0), value_int(0), value_text("") });
	calls(scene, &read_type, 1, 0, 100, "/dev/tty");
	expect("unknown 100 1");
	assert_non_null(strstr(screen(), "at nap"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(each_kind_of_wait, tear_down),
		cmocka_unit_test_teardown(a_sleeper_answers_only_for_the_moment_that_it_held_a_lock,
					  tear_down),
		cmocka_unit_test_teardown(the_slow_child_answers_for_the_time_that_quick_ones_shared,
					  tear_down),
		cmocka_unit_test_teardown(a_busy_parent_answers_for_its_own_work, tear_down),
		cmocka_unit_test_teardown(a_thread_that_exit_group_kills_answers_only_for_its_death,
					  tear_down),
		cmocka_unit_test_teardown(a_sleeper_that_dies_last_is_not_blamed, tear_down),
		cmocka_unit_test_teardown(a_thread_that_dies_last_keeps_its_place_in_the_chain, tear_down),
		cmocka_unit_test_teardown(the_path_comes_back_from_a_server_to_its_client, tear_down),
		cmocka_unit_test_teardown(a_stage_that_keeps_up_is_not_blamed_for_its_work, tear_down),
		cmocka_unit_test_teardown(a_chain_goes_on_across_a_loss_that_one_call_spans, tear_down),
		cmocka_unit_test_teardown(a_writer_that_is_born_during_the_wait_leaves_the_rest_to_its_parent,
					  tear_down),
		cmocka_unit_test(whatever_the_events_the_walk_ends_and_its_parts_add_up),
		cmocka_unit_test_teardown(otherwise_the_wait_is_lost, tear_down),
		cmocka_unit_test_teardown(a_flush_is_one_cause_whether_it_runs_or_waits, tear_down),
		cmocka_unit_test_teardown(a_flush_answers_for_its_quick_wake_ups_on_an_idle_cpu, tear_down),
		cmocka_unit_test_teardown(waits_alone_give_chains, tear_down),
		cmocka_unit_test_teardown(the_slowest_spans_each_count_once, tear_down),
		cmocka_unit_test_teardown(a_holder_may_let_go_before_a_timeout_has_returned, tear_down),
		cmocka_unit_test_teardown(a_holder_may_let_go_just_after_the_next_wait_has_begun, tear_down),
		cmocka_unit_test_teardown(a_wait_whose_wake_up_is_missing_keeps_its_stack, tear_down),
		cmocka_unit_test_teardown(a_range_cuts_a_wait_at_both_ends, tear_down),
		cmocka_unit_test_teardown(a_chain_of_a_thousand_threads_fits_a_screen, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
