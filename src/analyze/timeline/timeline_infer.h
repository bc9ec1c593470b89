/* The last step of building a timeline: works out what no one event says. */
#pragma once

#include "analyze/timeline/timeline.h"

void timeline_infer(struct timeline *timeline);
