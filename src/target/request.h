/* Whom the command line asks to trace. */
#pragma once

#include "cli/options.h"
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

extern const struct option_spec target_options[];

/* Adds the ids that were given to the option `name`, which is "pid" or "tid". */
int target_ids_read(struct target_request *request, const struct options *options, const char *name,
		    struct error *err);
/* Fills the request from target_options and the operands. Release `ids.items` with free(). */
int target_request_read(struct target_request *request, const struct options *options, struct error *err);
