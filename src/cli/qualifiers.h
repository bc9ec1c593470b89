/* The expressions that strace's -e takes, and the options that are other ways to write them. */
#pragma once

#include "cli/options.h"
#include "model/call_set.h"
#include "output/strace/strace_dump.h"
#include "ptrace/injection.h"

enum {
	OUTCOME_SUCCESSFUL = 1,
	OUTCOME_FAILED = 2,
	OUTCOME_UNFINISHED = 4, /* it never returned */
	OUTCOME_ANY = 7,
};

enum {
	QUIET_ATTACH = 1,
	QUIET_EXIT = 2,
	QUIET_THREAD_EXECVE = 4,
};

enum {
	FDS_PATH = 1,
	FDS_SOCKET = 2,
	FDS_DEVICE = 4,
};

struct qualifiers {
	struct buffer selectors; /* for the chosen calls, each followed by a comma */
	u64 signals;		 /* bit N - 1 for signal N */
	unsigned outcomes;	 /* OUTCOME_* */
	u64 quiet;		 /* QUIET_* */
	u64 fds;		 /* FDS_* */
	bool task_names;
	bool has_depths, has_unabridged;
	struct call_depths depths;
	struct call_set unabridged;
	struct fd_choice reads, writes;
	struct injections injections;
};

/* Reads -e and its other forms in order; the last of a kind counts. Release it even if this fails. */
int qualifiers_read(struct qualifiers *qualifiers, const struct options *options, struct error *err);
void qualifiers_free(struct qualifiers *qualifiers);
