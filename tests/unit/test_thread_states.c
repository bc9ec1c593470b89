#include "analyze/thread_states.h"
#include "scene.h"

/* Writes thread 1's intervals as "running 0-5, ...". */
static struct {
	struct sink sink;
	struct thread_states *states;
	struct buffer text;
	struct scene scene;
} log_of;
static struct scene *const scene = &log_of.scene;

static int note(void *context, const struct thread_interval *interval, struct error *err)
{
	unsigned from_ms = (unsigned)((interval->ts - SCENE_START_NS) / NS_PER_MS);

	assert_int_equal(interval->thread.tid, 1);
	buffer_printf(&log_of.text, "%s%s %u-%u", log_of.text.size ? ", " : "",
		      thread_state_names[interval->state], from_ms,
		      from_ms + (unsigned)(interval->dur / NS_PER_MS));
	if (interval->cause)
		buffer_printf(&log_of.text, " by %s %d", wake_cause_names[interval->cause],
			      interval->waker.tid);
	buffer_add_text(&log_of.text, interval->unfinished ? "..." : "");
	return 0;
}

static int take(struct sink *sink, const struct event *event, struct error *err)
{
	return thread_states_add(log_of.states, event, err);
}

static int set_up(void **state)
{
	log_of.sink.event = take;
	scene_start(scene, &log_of.sink);
	log_of.states = thread_states_new(&scene->info, note, NULL);
	found(scene, 1, 'R');
	return 0;
}

static void expect(const char *text)
{
	struct error err;

	assert_int_equal(thread_states_finish(log_of.states, &err), 0);
	assert_string_equal(buffer_text(&log_of.text), text);
	thread_states_free(log_of.states);
	log_of.text.size = 0;
}

static void a_life_among_untraced_tasks(void **state)
{
	switches(scene, 5, 1, 'S', 9);
	wakes(scene, 20, 9, 1, BY_TASK);
	switches(scene, 22, 9, 'S', 1);
	switches(scene, 30, 1, 'R', 9);
	switches(scene, 31, 9, 'S', 1);
	exits(scene, 40, 1, 0);
	switches(scene, 50, 9, 'S', 0);
	expect("running 0-5, blocked 5-20 by task 9, runnable 20-22 by task 9, running 22-30, runnable "
	       "30-31, running 31-40");
}

static void a_wake_up_overtakes_the_switch(void **state)
{
	wakes(scene, 4, 9, 1, BY_TASK);
	switches(scene, 5, 1, 'S', 0);
	switches(scene, 7, 0, 'R', 1);
	wakes(scene, 8, 9, 1, BY_TASK);
	switches(scene, 9, 1, 'S', 0);
	wakes(scene, 20, 9, 1, BY_TIMER);
	wakes(scene, 21, 9, 8, BY_TASK);
	expect("running 0-5, runnable 5-7 by task 9, running 7-9, blocked 9-20 by timer 0, runnable 20-21 by "
	       "timer 0...");
}

static void only_lost_sched_events_make_states_unknown(void **state)
{
	loses(scene, "syscall", 1, 2);
	switches(scene, 5, 1, 'S', 0);
	loses(scene, "sched", 10, 12);
	switches(scene, 20, 0, 'R', 1);
	exits(scene, 30, 1, 0);
	expect("running 0-5, blocked 5-10, unknown 10-20, running 20-30");
}

static void contradictions_are_unknown(void **state)
{
	switches(scene, 5, 1, 'S', 0);
	switches(scene, 9, 1, 'S', 0);
	switches(scene, 20, 0, 'R', 1);
	switches(scene, 22, 1, 'R', 9);
	calls(scene, &read_type, 1, 24, 25, "/file");
	exits(scene, 30, 1, 0);
	expect("running 0-5, unknown 5-9, unknown 9-20, running 20-22, unknown 22-25, running 25-30");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_life_among_untraced_tasks, set_up),
		cmocka_unit_test_setup(a_wake_up_overtakes_the_switch, set_up),
		cmocka_unit_test_setup(only_lost_sched_events_make_states_unknown, set_up),
		cmocka_unit_test_setup(contradictions_are_unknown, set_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
