/* What strace's format takes from the running system, and not from an event. */
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "output/strace/strace.h"
#include "scene.h"

#define LOOPBACK_INDEX 1

static const struct field bind_fields[] = {
	{ .name = "ifindex", .type = FIELD_UINT, .flags = FIELD_IFINDEX },
};
static const struct event_type bind_type = {
	.name = "syscall:bind",
	.shape = SHAPE_SPAN,
	EVENT_FIELDS(bind_fields),
	.ret = { .type = FIELD_INT },
	.kind = KIND_SYSCALL,
};

static void expect_bind(s32 tid, const char *line)
{
	int fd = memfd_create("output", 0);
	struct sink *sink = strace_new(fd, "output", &(struct strace_options){ .style.strace = true });
	struct scene scene;
	char text[80] = "";

	scene_start_as(&scene, sink, tid);
	emit(&scene, &bind_type, tid, 1, 2, (struct value[]){ value_uint(LOOPBACK_INDEX) });
	scene_finish(&scene);
	assert_true(pread(fd, text, sizeof(text) - 1, 0) > 0);
	assert_string_equal(text, line);
	sink_free(sink);
	close(fd);
}

static void an_interface_of_our_namespace_is_named(void **state)
{
	expect_bind(getpid(), "bind(if_nametoindex(\"lo\")) = 10\n");
}

static void an_interface_of_another_namespace_stays_a_number(void **state)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(unshare(CLONE_NEWUSER | CLONE_NEWNET) || raise(SIGSTOP));
	assert_int_equal(waitpid(child, &status, WUNTRACED), child);
	if (!WIFSTOPPED(status))
		skip();
	expect_bind(child, "bind(1) = 10\n");
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_interface_of_our_namespace_is_named),
		cmocka_unit_test(an_interface_of_another_namespace_stays_a_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
