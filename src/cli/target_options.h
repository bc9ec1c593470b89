/* The options that name a target. */
#pragma once

#include "cli/options.h"
#include "target/request.h"

extern const struct option_spec target_options[];

/* Adds the ids that were given to the option `name`, which is "pid" or "tid". */
int target_ids_read(struct target_request *request, const struct options *options, const char *name,
		    struct error *err);
/* Fills the request from target_options and the operands. Release `ids.items` with free(). */
int target_request_read(struct target_request *request, const struct options *options, struct error *err);
