/* The options that choose what a profile adds up. */
#pragma once

#include "analyze/profile/profile.h"
#include "cli/options.h"

extern const struct option_spec profile_options[];
/*
 * -e makes it a profile of those events, and `events` must hold them by the time that they come. But without
 * --weight that is not so if they include the CPU samples, or if -e also says what `to_record`.
 */
int profile_request_read(struct profile_request *request, const struct options *options, bool to_record,
			 struct selection *events, struct error *err);
