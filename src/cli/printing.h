/* How `trace` and `show` print: the options that they share, and the sink that those ask for. */
#pragma once

#include "cli/options.h"
#include "model/sink.h"

extern const struct option_spec printing_options[];

struct sink *printing_open(const struct options *options, int fd, const char *name, struct error *err);
