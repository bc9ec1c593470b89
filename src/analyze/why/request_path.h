/* Where a critical path follows data, and so a request, whichever threads serve it. */
#pragma once

#include "analyze/why/walk.h"

/* Makes the walk's present level follow this request. */
void request_path_begin(struct path_walk *walk, const struct request *request);
/* Spends some time, or moves to another thread. Or returns false, with the terms of a thread's step set. */
bool request_path_step(struct path_walk *walk);
