/* Continuous profiling: CPU samples and waits, from capture to a collector. */
#pragma once

#include "target/target.h"

/* Its options, apart from those that name the target. */
void agent_declare(struct options *options);
/* Returns when the target ends, time is up or a signal says so. */
int agent_profile(struct options *options, const struct target_request *target, struct error *err);
