/* The last step of building a timeline: what can be told of a thread's waits only once all are known. */
#pragma once

#include "analyze/timeline/timeline.h"

void timeline_infer(struct timeline *timeline);
