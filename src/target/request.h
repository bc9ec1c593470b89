/* Who is to be traced. */
#pragma once

#include "base/buffer.h"
#include "target/child.h"
#include "target/records.h"

struct target_request {
	ARRAY(struct target_id) ids;
	const char *cgroup;
	bool all;
	struct child_request command; /* argv is NULL if there is none */
	bool alone;		      /* follow no new thread or child */
	/* Trace a command beside ids, leave out children that exist, and wait for the last task. */
	bool as_strace;
};
