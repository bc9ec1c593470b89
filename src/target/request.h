/* Who is to be traced. */
#pragma once

#include "base/buffer.h"
#include "target/child.h"
#include "target/records.h"

/* For the back end that does without BPF. */
struct ptrace_request {
	const char *reason; /* why BPF is not used, with the remedy; NULL if it was the user's choice */
	const struct injections *injections; /* may be NULL */
	bool insists_on_filter;		     /* even where another seccomp filter may hide calls from it */
	bool skips_descriptors;		     /* nothing will ask for their names */
	bool skips_endpoints;		     /* or for those of sockets */
};

struct target_request {
	ARRAY(struct target_id) ids;
	const char *cgroup;
	bool all;
	struct child_request command; /* argv is NULL if there is none */
	bool alone;		      /* follow no new thread or child */
	/* Trace a command beside ids, leave out children that exist, and wait for the last task. */
	bool as_strace;
	const struct ptrace_request *ptrace; /* NULL for the BPF back end */
};
