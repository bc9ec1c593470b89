/* Where a critical path goes by threads' states alone. */
#pragma once

#include "analyze/why/walk.h"

/* Spends some time, or moves to another thread. */
void thread_path_step(struct path_walk *walk);
