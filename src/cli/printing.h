/* How `trace` and `show` print: the options that they share, and the sink that those ask for. */
#pragma once

#include "analyze/filter.h"
#include "base/options.h"

extern const struct option_spec printing_options[];

/* `filter` holds what the command itself wants filtered. */
struct sink *printing_open(const struct options *options, struct filter filter, int fd, const char *name,
			   struct error *err);
