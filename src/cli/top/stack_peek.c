#include "cli/top/stack_peek.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/escape.h"
#include "output/top/stack_times.h"
#include "store/reader.h"

static void close_files(struct stack_peek *peek)
{
	close(peek->recording_fd);
	close(peek->messages_fd);
	peek->child = 0;
}

/* Returns an errno, or 0. */
static int spawn(struct stack_peek *peek, const char *tids)
{
	const char *words[] = {
		"ktape",	 "record", "-e", "cpu,wait", "-o", "-", "--no-inherit", "--duration-limit",
		STACK_PEEK_TIME, "-t",	   tids, NULL
	};
	posix_spawn_file_actions_t files;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&files, peek->recording_fd, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&files, peek->messages_fd, STDERR_FILENO);
	int error = posix_spawn(&peek->child, "/proc/self/exe", &files, NULL, (char **)words, environ);

	posix_spawn_file_actions_destroy(&files);
	return error;
}

bool stack_peek_start(struct stack_peek *peek, const char *tids, struct buffer *out)
{
	stack_peek_cancel(peek);
	peek->recording_fd = memfd_create("stacks", MFD_CLOEXEC);
	peek->messages_fd = memfd_create("messages", MFD_CLOEXEC);
	int error = peek->recording_fd < 0 || peek->messages_fd < 0 ? errno : spawn(peek, tids);

	if (error) {
		buffer_printf(out, "cannot start a recording: %s\n", strerror(error));
		close_files(peek);
	}
	return !error;
}

static void add_messages(const struct stack_peek *peek, struct buffer *out)
{
	char text[4096] = "";

	if (pread(peek->messages_fd, text, sizeof(text) - 1, 0) <= 0)
		buffer_add_text(out, "the recording failed\n");
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		escape_text(out, line, strlen(line), ESCAPE_BARE);
		buffer_add_char(out, '\n');
	}
}

static void add_stacks(const struct stack_peek *peek, struct buffer *out)
{
	lseek(peek->recording_fd, 0, SEEK_SET);
	struct reader *reader = reader_new(peek->recording_fd, "the recording");
	struct sink *sink = stack_times_new(out);
	struct error err;

	if (reader_run(reader, sink, &err))
		buffer_printf(out, "%s\n", err.text);
	sink_free(sink);
	reader_free(reader);
}

bool stack_peek_poll(struct stack_peek *peek, struct buffer *out)
{
	int status = 0;

	if (!peek->child || !waitpid(peek->child, &status, WNOHANG))
		return false;
	if (status)
		add_messages(peek, out);
	else
		add_stacks(peek, out);
	close_files(peek);
	return true;
}

void stack_peek_cancel(struct stack_peek *peek)
{
	if (!peek->child)
		return;
	kill(peek->child, SIGKILL);
	waitpid(peek->child, NULL, 0);
	close_files(peek);
}
