/* The command that ktape runs. It is forked early, and held until everything is ready for its execve. */
#pragma once

#include <signal.h>

#include "base/error.h"

#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127

struct child_request {
	char **argv;
	char **environment; /* NAME=VALUE to set and NAME to remove, up to a NULL; may be NULL */
	const char *user;   /* to run it as; may be NULL */
	int ignored_signal; /* one that ktape found ignored, and now handles; or 0 */
	bool output_to_stderr;
	bool invites_tracer; /* where Yama rules, it lets ktape's other children attach */
	void (*before_exec)(void *context);
	void *context;
};

/* Starts out zeroed. */
struct child {
	pid_t pid;
	char *path;
	int gate; /* a socket that the child waits on, and that its execve closes; open while `held` */
	bool held, ended;
	int wait_status; /* once it has ended, or has failed to start */
};

/* The child gets `mask` as its blocked signals. */
int child_fork(struct child *child, const struct child_request *request, const sigset_t *mask,
	       struct error *err);
/* Returns once the execve has succeeded or failed. */
int child_release(struct child *child, struct error *err);
bool child_has_ended(struct child *child);
/* One that is still held ends without running. One that runs is left running. */
void child_free(struct child *child);
