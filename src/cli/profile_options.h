/* The options that choose which time a profile adds up. */
#pragma once

#include "analyze/profile/profile.h"
#include "cli/options.h"

extern const struct option_spec profile_options[];
int profile_kind_read(const struct options *options, enum profile_kind *kind, struct error *err);
