#include "cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define BRIEF_WAIT_MS 300

static bool is_regular(const struct outfile *file)
{
	struct stat st;

	return file->owned && !fstat(file->fd, &st) && S_ISREG(st.st_mode);
}

static int open_path(struct outfile *file, const char *path, struct error *err)
{
	int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY | (file->how & OUTFILE_APPEND ? O_APPEND : 0);
	mode_t mode = file->how & OUTFILE_PRIVATE ? 0600 : 0666;

	file->name = path;
	file->fd = open(path, flags | O_CREAT | O_EXCL, mode);
	file->created = file->fd >= 0;
	if (!file->created && errno == EEXIST)
		file->fd = open(path, flags | O_CREAT, mode);
	file->owned = file->fd >= 0;
	if (!file->owned)
		return error_set(err, "cannot write %s: %s; name another file with -o", path,
				 strerror(errno));
	if ((file->how & OUTFILE_BINARY) && is_regular(file) && flock(file->fd, LOCK_EX | LOCK_NB) &&
	    errno == EWOULDBLOCK) {
		file->created = false;
		return error_set(err, "another ktape is writing %s; name another file with -o", path);
	}
	return 0;
}

int outfile_open(struct outfile *file, const char *path, int usual_fd, unsigned how, struct error *err)
{
	int fd = path ? STDOUT_FILENO : usual_fd;

	*file = (struct outfile){ .fd = fd,
				  .name = fd == STDOUT_FILENO ? "standard output" : "standard error",
				  .how = how };
	if (path && strcmp(path, "-") != 0 && open_path(file, path, err))
		return -1;
	if ((how & OUTFILE_BINARY) && isatty(file->fd))
		return error_usage(err, "%s is a terminal, and this output is binary; name a file with -o",
				   file->name);
	return 0;
}

int outfile_open_pipe(struct outfile *file, const char *command, struct error *err)
{
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return error_set(err, "cannot run '%s': %s", command, strerror(errno));
	*file = (struct outfile){ .fd = ends[1], .name = "the pipe of -o", .owned = true };
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	int error = posix_spawn(&file->reader, "/bin/sh", &actions, NULL,
				(char *[]){ "sh", "-c", (char *)command, NULL }, environ);

	posix_spawn_file_actions_destroy(&actions);
	close(ends[0]);
	return error ? error_set(err, "cannot run '%s': %s", command, strerror(error)) : 0;
}

bool outfile_is_at(const struct outfile *file, int fd)
{
	struct stat own, other;

	return !fstat(file->fd, &own) && !fstat(fd, &other) && !S_ISCHR(own.st_mode) &&
	       own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

int outfile_check_distinct(const struct outfile *file, int input_fd, struct error *err)
{
	struct stat input;

	if (outfile_is_at(file, input_fd) && !fstat(input_fd, &input) && S_ISREG(input.st_mode))
		return error_usage(err, "%s is the file being read; name another with -o", file->name);
	return 0;
}

int outfile_begin(struct outfile *file, struct error *err)
{
	file->begun = true;
	if (file->created || !is_regular(file) || (file->how & OUTFILE_APPEND))
		return 0;
	if (((file->how & OUTFILE_PRIVATE) && fchmod(file->fd, 0600)) || ftruncate(file->fd, 0))
		return error_set(err, "cannot replace %s: %s; name another file with -o", file->name,
				 strerror(errno));
	return 0;
}

void outfile_close(struct outfile *file)
{
	if (file->created && !file->begun)
		unlink(file->name);
	if (file->owned)
		close(file->fd);
	file->owned = file->created = false;
}

void outfile_await_reader(const struct outfile *file, bool briefly)
{
	int reader_fd = file->reader ? pidfd_open(file->reader, 0) : -1;
	sigset_t stops;

	if (reader_fd < 0)
		return;
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGHUP);
	struct pollfd ends[] = { { .fd = reader_fd, .events = POLLIN },
				 { .fd = signalfd(-1, &stops, SFD_CLOEXEC), .events = POLLIN } };

	poll(ends, COUNT_OF(ends), briefly ? BRIEF_WAIT_MS : -1);
	close(ends[0].fd);
	close(ends[1].fd);
}
