/*
 * Syscalls, signals and exits as strace prints them. It needs the events process:fork, process:exec,
 * process:exit and the group signal beside the calls.
 */
#pragma once

#include "model/call_set.h"
#include "model/sink.h"
#include "output/strace/strace_dump.h"
#include "output/values.h"

struct strace_options {
	struct value_style style;
	const char *file_prefix; /* if set, each thread writes to PREFIX.TID, and `fd` is not used */
	bool append;		 /* to those files */
	bool tid_column;	 /* start each line with its tid; otherwise "[pid N]" while several live */
	unsigned clock;		 /* how many -t */
	bool relative, durations;
	bool say_attached, say_exits, say_superseded;
	bool numbers;			   /* of the calls */
	bool addresses;			   /* from which they were made */
	bool task_names;		   /* behind each pid */
	const struct call_set *unabridged; /* the calls whose structures are shown whole; may be NULL */
	struct fd_choice dumped_reads, dumped_writes; /* which stay the caller's */
	u32 column;				      /* of the = */
	u64 signals;				      /* bit N - 1 is set if signal N is shown */
	const s32 *attached;			      /* the threads that were there before the trace */
	size_t attached_count;
};

struct sink *strace_new(int fd, const char *name, const struct strace_options *options);
