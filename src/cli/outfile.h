/* A file that -o names. It is emptied only by outfile_begin(), so a run that fails to start loses nothing. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

enum {
	OUTFILE_PRIVATE = 1, /* mode 0600, even if it was there */
	OUTFILE_BINARY = 2,  /* not for a terminal */
	OUTFILE_APPEND = 4,
};

struct outfile {
	int fd;
	const char *name;
	unsigned how;
	bool owned, created, begun;
	pid_t reader; /* of outfile_open_pipe() */
};

/* `path` may be "-" for standard output, or NULL for `usual_fd`. Call outfile_close() even if it fails. */
int outfile_open(struct outfile *file, const char *path, int usual_fd, unsigned how, struct error *err);
/* The standard input of a shell's `command`. */
int outfile_open_pipe(struct outfile *file, const char *command, struct error *err);
/* Whether what is written to `fd` lands in it. Never for a device, such as a terminal or /dev/null. */
bool outfile_is_at(const struct outfile *file, int fd);
/* Fails if the file is the one open as `input_fd`. */
int outfile_check_distinct(const struct outfile *file, int input_fd, struct error *err);
int outfile_begin(struct outfile *file, struct error *err);
/* A file that we created and never began is removed. */
void outfile_close(struct outfile *file);
/* Once it is closed: waits for the command of a pipe, until a blocked SIGINT, SIGTERM or SIGHUP comes. */
void outfile_await_reader(const struct outfile *file, bool briefly);
