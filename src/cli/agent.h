/* Continuous profiling: CPU samples and waits, from capture to a collector. */
#pragma once

#include "agent/settings.h"
#include "cli/options.h"
#include "target/request.h"

/* Its options, apart from those that name the target. */
void agent_declare(struct options *options);
/* Call otlp_settings_free() even if it fails. */
int agent_read_otlp(struct otlp_settings *settings, const struct options *options, struct error *err);
/* Returns when the target ends, time is up or a signal says so. */
int agent_profile(const struct options *options, const struct target_request *target, struct error *err);
