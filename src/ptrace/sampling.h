/* cpu:sample and sched:switch from perf events on the user's own tasks. It stops no task. */
#pragma once

#include "capture/source.h"

extern const struct source_type sampling_source;
