/* The sink that sends CPU samples and waits to a collector as OTLP profiles, once in each interval. */
#pragma once

#include "agent/sender.h"
#include "model/origins.h"
#include "model/sink.h"

/* Takes over `sender`. The others must outlive it. */
struct sink *reporter_new(const struct otlp_settings *settings, struct sender *sender,
			  struct origins *origins, log_fn *log);
