/* Requests in made-up traffic. Thread 1 is an event loop on port 80, and thread 2 a server on port 90. */
#include "output/why/why_text.h"
#include "scene.h"

/* clang-format off */
static struct event_type
	receive_type = SCENE_TYPE("syscall:recvfrom", SHAPE_SPAN, { "fd", FIELD_FD }, { "ubuf", FIELD_BYTES }),
	send_type = SCENE_TYPE("syscall:sendto", SHAPE_SPAN, { "fd", FIELD_FD }, { "buff", FIELD_BYTES }),
	connect_type = SCENE_TYPE("syscall:connect", SHAPE_SPAN, { "fd", FIELD_FD }),
	close_type = SCENE_TYPE("syscall:close", SHAPE_SPAN, { "fd", FIELD_FD }),
	epoll_type = SCENE_TYPE("syscall:epoll_wait", SHAPE_SPAN, { "epfd", FIELD_FD }),
	write_type = SCENE_TYPE("syscall:write", SHAPE_SPAN, { "fd", FIELD_FD }),
	unread_type = SCENE_TYPE("request:unread", SHAPE_SPAN, { "fd", FIELD_INT }),
	goroutine_type = SCENE_TYPE("request:goroutine", SHAPE_INSTANT, { "address", FIELD_HEX }, { "interrupted", FIELD_BOOL });
/* clang-format on */

static struct scene the_scene, *const scene = &the_scene;
static struct why *why;
static struct buffer text;

static void begin(struct why_request request)
{
	struct event_type *types[] = { &receive_type, &send_type,  &connect_type, &close_type,
				       &epoll_type,   &write_type, &unread_type,  &goroutine_type };
	struct row_index syscalls = { 0 };

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		catalogue_tag(types[i], (struct field *)types[i]->fields);
		row_index_tag(&syscalls, types[i], (struct field *)types[i]->fields);
	}
	row_index_free(&syscalls);
	why = why_new(&request);
	scene_start_as(scene, &why->sink, 0);
	found(scene, 1, 'R');
	found(scene, 2, 'R');
}

static int tear_down(void **state)
{
	sink_free(&why->sink);
	buffer_free(&text);
	return 0;
}

/* A call on the connection between two ports, from the first one's end. */
static void uses(const struct event_type *type, s32 tid, u64 from_ms, u64 to_ms, int local, int remote,
		 const char *bytes)
{
	char *path = memory_format("socket:[%d%d]", local, remote);
	char *name = memory_format("TCP:[10.0.0.1:%d->10.0.0.1:%d]", local, remote);
	struct value fd[FD_MEMBER_COUNT] = { value_int(3), value_text(path), [FD_SOCKET] = value_text(name) };

	emit(scene, type, tid, from_ms, to_ms,
	     (struct value[]){ value_items(fd, FD_MEMBER_COUNT), value_text(bytes) });
	free(path);
	free(name);
}

static void receives(s32 tid, u64 ms, int local, int remote)
{
	uses(&receive_type, tid, ms, ms, local, remote, "?");
}

static void sends(s32 tid, u64 ms, int local, int remote)
{
	uses(&send_type, tid, ms, ms, local, remote, "!");
}

static void idles(u64 from_ms, u64 to_ms, int cause)
{
	switches(scene, from_ms, 1, 'S', 0);
	resumes(scene, to_ms, 0, 1, cause);
	calls(scene, &epoll_type, 1, from_ms, to_ms, "anon_inode:[eventpoll]");
}

static void serves_another(u64 ms)
{
	receives(1, ms, 80, 5001);
	sends(1, ms + 1, 80, 5001);
}

/* Each cause of the slowest request as "KIND MS TID", with a ? if it is inferred. */
static void expect(const char *causes)
{
	struct error err;

	scene_finish(scene);
	assert_int_equal(why_answer(why, &err), 0);
	const struct explanation *explanation = &why->subjects.items->explanation;

	for (size_t i = 0; i < explanation->causes.count; i++) {
		const struct cause *cause = &explanation->causes.items[i];

		buffer_printf(&text, "%s%s %g %d%s", i ? ", " : "", cause_kind_names[cause->kind],
			      (double)cause->ns / 1e6, cause->step.actor->thread->tid,
			      cause->inferred ? "?" : "");
	}
	assert_string_equal(buffer_text(&text), causes);
}

static void a_loop_is_followed_to_the_peer_that_it_waited_for(void **state)
{
	begin((struct why_request){ .port = 80 });
	receives(1, 10, 80, 5000);
	sends(1, 12, 6000, 90);
	receives(2, 12, 90, 6000);
	idles(12, 40, BY_NET);
	serves_another(40);
	switches(scene, 41, 1, 'S', 0);
	sends(2, 100, 90, 6000);
	resumes(scene, 100, 0, 1, BY_NET);
	calls(scene, &epoll_type, 1, 41, 100, "anon_inode:[eventpoll]");
	receives(1, 100, 6000, 90);
	sends(1, 101, 80, 5000);
	expect("running 88 2?, running 3 1");
}

static void a_wait_that_nothing_explains_is_not_given_a_cause(void **state)
{
	begin((struct why_request){ .port = 80 });
	receives(1, 10, 80, 5000);
	idles(12, 40, BY_NET);
	serves_another(40);
	idles(41, 90, BY_NET);
	serves_another(90);
	sends(1, 95, 80, 5000);
	expect("unclear 78 1, running 6 1, busy 1 1?");
}

static void time_unread_goes_to_the_work_that_kept_the_loop(void **state)
{
	begin((struct why_request){ .port = 80, .from_ns = MS(61) });
	calls(scene, &epoll_type, 1, 1, 2, "anon_inode:[eventpoll]");
	receives(1, 10, 80, 5001);
	sends(1, 60, 80, 5001);
	emit(scene, &unread_type, 1, 20, 60, (struct value[]){ value_int(3) });
	receives(1, 60, 80, 5000);
	sends(1, 62, 80, 5000);
	expect("busy 40 1, running 2 1");
}

static void a_reply_that_is_read_before_its_write_ends_is_no_overlap(void **state)
{
	begin((struct why_request){ .port = 90 });
	for (u64 ms = 10; ms < 40; ms += 10) {
		uses(&receive_type, 2, ms + 2, ms + 2, 6000, 90, "HTTP/1.1");
		uses(&send_type, 1, ms, ms + 4, 6000, 90, "GET / HTTP/1.1");
	}
	expect("running 2 1");
	assert_int_equal(why->services.items[0]->answered.count, 3);
}

static void act_at_random(unsigned *seed, u64 ms, u64 *blocked_ms)
{
	static const int ends[][2] = { { 80, 5000 }, { 5000, 80 }, { 80, 5001 }, { 6000, 90 },
				       { 90, 6000 }, { 6001, 90 }, { 90, 6001 } };
	const struct event_type *types[] = { &receive_type, &receive_type, &send_type,
					     &send_type,    &connect_type, &close_type };
	s32 tid = 1 + rand_r(seed) % 5, other = 1 + rand_r(seed) % 5;
	const int *ports = ends[(size_t)rand_r(seed) % COUNT_OF(ends)];
	u64 from_ms = rand_r(seed) % 4 ? ms : blocked_ms[tid];
	int choice = rand_r(seed) % 20;

	if (choice < 10) {
		uses(types[(size_t)rand_r(seed) % COUNT_OF(types)], tid, from_ms, ms, ports[0], ports[1],
		     "?");
	} else if (choice < 13) {
		switches(scene, blocked_ms[tid] = ms, tid, 'S', 0);
	} else if (choice < 16) {
		resumes(scene, ms, other, tid, rand_r(seed) % (BY_NET + 1));
		calls(scene, &epoll_type, tid, blocked_ms[tid], ms, "anon_inode:[eventpoll]");
	} else if (choice == 16) {
		scene->result = 1;
		calls(scene, &write_type, tid, from_ms, ms, "anon_inode:[eventfd]");
	} else if (choice == 17) {
		emit(scene, &unread_type, tid, from_ms, ms, (struct value[]){ value_int(3) });
	} else if (choice == 18 && tid >= 4) {
		INSTANT(scene, goroutine_type, tid, ms, value_int(other % 3), value_int(other == 5));
	} else if (choice == 19 && other == 1) {
		forks(scene, ms, tid, 6);
	}
}

static void whatever_the_traffic_the_walk_ends_and_its_parts_add_up(void **state)
{
	size_t explained = 0;

	for (unsigned round = 0, seed = 1; round < 10000; round++) {
		u64 blocked_ms[8] = { 0 };
		struct selection spans = { 0 };
		struct error err;

		assert_int_equal(selection_add(&spans, "*:*", &err), 0);
		begin((struct why_request){ .spans = round % 4 ? NULL : &spans,
					    .requests = round % 4,
					    .slowest = 9,
					    .keeps_paths = true });
		for (u64 ms = 1; ms < 600; ms += (u64)(rand_r(&seed) % 3 * 10))
			act_at_random(&seed, ms, blocked_ms);
		scene_finish(scene);
		for (size_t i = 0, count = why_answer(why, &err) ? 0 : why->subjects.count; i < count; i++) {
			const struct explanation *whole = &why->subjects.items[i].explanation;
			u64 total_ns = 0, now_ns = whole->to_ns;

			for (size_t at = 0; at < whole->causes.count; at++) {
				assert_in_range(whole->causes.items[at].ns, 1, MS(600));
				total_ns += whole->causes.items[at].ns;
			}
			assert_int_equal(total_ns, whole->to_ns - whole->from_ns);
			for (size_t at = 0; at < whole->path.count; now_ns = whole->path.items[at++].from_ns)
				assert_int_equal(whole->path.items[at].to_ns, now_ns);
			assert_int_equal(now_ns, whole->from_ns);
			explained++;
		}
		why_json_add(&text, why);
		why_text_add(&text, why, &(struct why_style){ .lines = 40 });
		tear_down(state);
		selection_free(&spans);
	}
	assert_true(explained > 10000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_loop_is_followed_to_the_peer_that_it_waited_for, tear_down),
		cmocka_unit_test_teardown(a_wait_that_nothing_explains_is_not_given_a_cause, tear_down),
		cmocka_unit_test_teardown(time_unread_goes_to_the_work_that_kept_the_loop, tear_down),
		cmocka_unit_test_teardown(a_reply_that_is_read_before_its_write_ends_is_no_overlap,
					  tear_down),
		cmocka_unit_test(whatever_the_traffic_the_walk_ends_and_its_parts_add_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
