/* The last step of building a timeline: works out what no one event says. */
#pragma once

#include "analyze/why/timeline.h"

void timeline_infer(struct timeline *timeline);
