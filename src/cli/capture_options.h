/* The options of a live trace, and the configuration that they make. */
#pragma once

#include "capture/config.h"
#include "cli/options.h"

#define SAMPLE_HZ_MAX 20000

extern const struct option_spec capture_options[];

/* With every source, and each setting as it is when no option is given. */
struct capture_config capture_config_default(const struct target_request *target,
					     struct selection *selection);
/* Changes the settings whose options were given. The selection must be complete. */
int capture_options_read(struct capture_config *config, const struct options *options, struct error *err);
