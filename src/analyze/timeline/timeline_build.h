/* Builds a timeline from events. */
#pragma once

#include "analyze/timeline/timeline.h"

/* Feed it as a sink, and release it with sink_free(). */
struct timeline *timeline_new(void);
